package server

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"github.com/retick/retick/transport/internal/netconn"
)

const (
	// lanCertificateLife is under the 398 days that browsers allow.
	lanCertificateLife = 365 * 24 * time.Hour
	lanRenewBefore     = 30 * 24 * time.Hour
)

func httpsConfig(get func(*tls.ClientHelloInfo) (*tls.Certificate, error)) *tls.Config {
	return &tls.Config{GetCertificate: get, NextProtos: []string{"h2", "http/1.1"}, MinVersion: tls.VersionTLS12}
}

// FileTLS serves a PEM certificate and key, and takes up new ones as soon as
// the files change. While the two do not match it goes on with the last pair that did.
func FileTLS(certFile, keyFile string, log *slog.Logger) (*tls.Config, error) {
	var (
		mu            sync.Mutex
		current       *tls.Certificate
		seen, seenKey []byte
	)
	// Reading two small files costs less than the handshake, and no change can slip past it.
	reload := func() error {
		cert, certErr := os.ReadFile(certFile)
		key, keyErr := os.ReadFile(keyFile)
		if current != nil && bytes.Equal(cert, seen) && bytes.Equal(key, seenKey) {
			return nil
		}
		seen, seenKey = cert, key
		if err := errors.Join(certErr, keyErr); err != nil {
			return err
		}
		byteOrderMark := []byte("\uFEFF")
		pair, err := tls.X509KeyPair(bytes.TrimPrefix(cert, byteOrderMark), bytes.TrimPrefix(key, byteOrderMark))
		if err != nil {
			return fmt.Errorf("%s and %s: %w", certFile, keyFile, err)
		}
		current = &pair
		return nil
	}
	if err := reload(); err != nil {
		return nil, err
	}
	return httpsConfig(func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mu.Lock()
		defer mu.Unlock()
		if err := reload(); err != nil {
			log.Warn("keeping the old certificate", "error", err)
		}
		return current, nil
	}), nil
}

// ACME says where certificates for a domain come from.
type ACME struct {
	Domain string
	// Cache is a folder for the account and the certificates.
	Cache string
	// Email, if set, is given to the authority for notices.
	Email string
	// Directory is the authority's URL. It defaults to Let's Encrypt.
	Directory string
}

// TLS gets a certificate at the first request and renews it in time. The
// authority must reach this server on port 443. Using it accepts the authority's terms.
func (a ACME) TLS(log *slog.Logger) *tls.Config {
	manager := &autocert.Manager{
		Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(a.Domain), Cache: loggedCache{autocert.DirCache(a.Cache), log},
		Email: a.Email, Client: &acme.Client{DirectoryURL: a.Directory},
	}
	config := httpsConfig(func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		certificate, err := manager.GetCertificate(hello)
		if err != nil && hello.ServerName == a.Domain {
			log.Error("cannot get a certificate", "domain", a.Domain, "error", err)
		}
		return certificate, err
	})
	config.NextProtos = append(config.NextProtos, acme.ALPNProto)
	return config
}

// loggedCache reports what autocert passes over. An authority soon refuses a server that asks anew at every start.
type loggedCache struct {
	autocert.Cache
	log *slog.Logger
}

func (c loggedCache) Put(ctx context.Context, name string, data []byte) error {
	err := c.Cache.Put(ctx, name, data)
	if err != nil {
		c.log.Error("cannot save a certificate or its account", "error", err)
	}
	return err
}

// SelfSignedTLS serves a certificate for the hosts that it keeps in a file, so
// that a phone which has been told to trust it is not asked again.
func SelfSignedTLS(file string, hosts []string, log *slog.Logger) (*tls.Config, error) {
	kept, err := tls.LoadX509KeyPair(file, file)
	if err != nil || time.Until(kept.Leaf.NotAfter) < lanRenewBefore ||
		slices.ContainsFunc(hosts, func(host string) bool { return kept.Leaf.VerifyHostname(host) != nil }) {
		if err := writeSelfSigned(file, hosts); err != nil {
			return nil, err
		}
	}
	return FileTLS(file, file, log)
}

func writeSelfSigned(file string, hosts []string) error {
	from := time.Now().Add(-24 * time.Hour)
	certificate, err := netconn.SelfSigned(from, from.Add(lanCertificateLife), hosts...)
	if err != nil {
		return err
	}
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
	), 0o600)
}
