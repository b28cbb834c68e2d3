package netconn

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"net"
	"sync"
	"time"
)

// Browsers pin a certificate only if it is valid for under 14 days. These are
// valid for 13: a margin either side of the days in use forgives a wrong clock.
const (
	certificateUse    = 5 * 24 * time.Hour
	certificateMargin = 4 * 24 * time.Hour
)

// SelfSigned makes an ECDSA P-256 server certificate for the given names and addresses.
func SelfSigned(from, until time.Time, hosts ...string) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	// With no SerialNumber a random one is drawn, which Firefox needs.
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "Retick"},
		NotBefore:   from,
		NotAfter:    until,
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		return nil, err
	}
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, nil
}

// rotatingCertificate keeps the next certificate ready beside the present one,
// so that a rotation between a client's fetch and its handshake does no harm.
type rotatingCertificate struct {
	mu            sync.Mutex
	present, next *tls.Certificate
	since         time.Time
}

func (r *rotatingCertificate) at(now time.Time) (*tls.Certificate, error) {
	present, _, err := r.pair(now)
	return present, err
}

func (r *rotatingCertificate) hashes(now time.Time) ([]string, error) {
	present, next, err := r.pair(now)
	if err != nil {
		return nil, err
	}
	return []string{certificateHash(present.Certificate[0]), certificateHash(next.Certificate[0])}, nil
}

func (r *rotatingCertificate) pair(now time.Time) (present, next *tls.Certificate, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Validity is in wall time, which runs on while a machine sleeps.
	now = now.Round(0)
	since := r.since
	switch age := now.Sub(since); {
	case age >= 0 && age < certificateUse:
		return r.present, r.next, nil
	case age >= 0 && age < 2*certificateUse:
		present, since = r.next, since.Add(certificateUse)
	default:
		since = now
		if present, err = certificateFrom(since); err != nil {
			return nil, nil, err
		}
	}
	if next, err = certificateFrom(since.Add(certificateUse)); err != nil {
		return nil, nil, err
	}
	r.present, r.next, r.since = present, next, since
	return present, next, nil
}

// Chromium needs a DNS name in the certificate, though it never compares it.
func certificateFrom(firstUse time.Time) (*tls.Certificate, error) {
	return SelfSigned(firstUse.Add(-certificateMargin), firstUse.Add(certificateUse+certificateMargin), "localhost")
}

func certificateHash(der []byte) string {
	sum := sha256.Sum256(der)
	return base64.StdEncoding.EncodeToString(sum[:])
}
