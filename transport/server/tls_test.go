package server_test

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/crypto/acme"

	"github.com/retick/retick/transport/internal/netconn"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/server"
)

// presented shakes hands with the rig under a name, and returns its certificate.
func (r *rig) presented(name string, protocols ...string) (*x509.Certificate, error) {
	conn, err := tls.Dial("tcp", r.host, &tls.Config{ServerName: name, NextProtos: protocols, InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return conn.ConnectionState().PeerCertificates[0], nil
}

func (r *rig) wantName(name string) *x509.Certificate {
	r.t.Helper()
	certificate, err := r.presented(name)
	must(r.t, err)
	must(r.t, certificate.VerifyHostname(name))
	return certificate
}

func TestTheLANGetsPlainAndSecureOnOnePort(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "lan.pem")
	r := newRig(t, func(c *server.Config) {
		var err error
		c.LANURL = "http://192.0.2.5:8080"
		c.TLS, err = server.SelfSignedTLS(file, []string{"192.0.2.5", "localhost"}, quiet)
		must(t, err)
	})
	r.get("/").want(t, http.StatusOK, `"public-url" content="http://192.0.2.5:8080"`, `"secure-url" content="https://192.0.2.5:8080"`)
	first := r.wantName("192.0.2.5")
	r.stop()
	r.start()
	if !r.wantName("localhost").Equal(first) {
		t.Error("a restart changed the certificate, so phones would be warned again")
	}

	roots := x509.NewCertPool()
	roots.AddCert(first)
	secure := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	defer secure.CloseIdleConnections()
	p := newParty(t)
	for _, kind := range bothKinds {
		if client := p.join(native.Dialer("https://"+r.host, native.Options{Only: kind, HTTP: secure}), "", tally.Setup{}); client.Transport() != kind {
			t.Errorf("%s: %v", kind, client.Err())
		}
	}
}

func TestACertificateIsReloadedWhenItsFilesChange(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cert, key := filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
	issue := func(name string) []byte {
		_, err := server.SelfSignedTLS(filepath.Join(dir, name), []string{name}, quiet)
		must(t, err)
		both, err := os.ReadFile(filepath.Join(dir, name))
		must(t, err)
		return both
	}
	old, renewed := issue("old.test"), []byte("\uFEFF"+strings.ReplaceAll(string(issue("new.test")), "\n", "\r\n"))
	must(t, os.WriteFile(cert, old, 0o600))
	must(t, os.WriteFile(key, old, 0o600))
	r := newRig(t, func(c *server.Config) {
		var err error
		c.TLS, err = server.FileTLS(cert, key, c.Log)
		must(t, err)
	})
	r.wantName("old.test")
	must(t, os.WriteFile(cert, renewed, 0o600))
	r.wantName("old.test")
	if !r.logged("keeping the old certificate") {
		t.Error("the mismatch was not logged")
	}
	must(t, os.WriteFile(key, renewed, 0o600))
	r.wantName("new.test")

	r.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if to := r.get("/r/BCDF").want(t, http.StatusTemporaryRedirect).header.Get("Location"); to != "https://"+r.host+"/r/BCDF" {
		t.Errorf("plain HTTP goes to %s", to)
	}
}

// authority is just enough of ACME to issue a certificate to a rig that answers the TLS challenge.
type authority struct {
	t      *testing.T
	domain string
	rig    *rig

	mu     sync.Mutex
	proven bool
	issued [][]byte
}

func (a *authority) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	base, status := "http://"+r.Host, map[bool]string{false: "pending", true: "valid"}
	w.Header().Set("Replay-Nonce", rand.Text())
	w.Header().Set("Location", base+"/order")
	switch r.URL.Path {
	case "/":
		fmt.Fprintf(w, `{"newNonce":"%s/nonce","newAccount":"%[1]s/account","newOrder":"%[1]s/new-order"}`, base)
	case "/account", "/new-order":
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"status":"pending","authorizations":["%s/authorization"]}`, base)
	case "/challenge":
		acmeIdentifier := "1.3.6.1.5.5.7.1.31"
		proof, err := a.rig.presented(a.domain, acme.ALPNProto)
		a.proven = err == nil && strings.Contains(fmt.Sprint(proof.Extensions), acmeIdentifier)
		fallthrough
	case "/authorization":
		fmt.Fprintf(w, `{"status":%q,"identifier":{"type":"dns","value":%q},"challenges":[{"type":"tls-alpn-01","token":"t","url":"%s/challenge"}]}`,
			status[a.proven], a.domain, base)
	case "/order":
		fmt.Fprintf(w, `{"status":"ready","finalize":"%s/finalize"}`, base)
	case "/finalize":
		a.issue(r)
		fmt.Fprintf(w, `{"status":"valid","certificate":"%s/certificate"}`, base)
	case "/certificate":
		_ = pem.Encode(w, &pem.Block{Type: "CERTIFICATE", Bytes: a.issued[len(a.issued)-1]})
	}
}

func (a *authority) issue(r *http.Request) {
	check := func(err error) {
		if err != nil {
			a.t.Error(err)
			panic(http.ErrAbortHandler)
		}
	}
	decode := func(text string) []byte {
		data, err := base64.RawURLEncoding.DecodeString(text)
		check(err)
		return data
	}
	var fields struct{ Payload, CSR string }
	check(json.NewDecoder(r.Body).Decode(&fields))
	check(json.Unmarshal(decode(fields.Payload), &fields))
	request, err := x509.ParseCertificateRequest(decode(fields.CSR))
	check(err)
	from, until := time.Now().Add(-time.Hour), time.Now().AddDate(0, 3, 0)
	signer, err := netconn.SelfSigned(from, until)
	check(err)
	leaf := &x509.Certificate{DNSNames: request.DNSNames, NotBefore: from, NotAfter: until}
	der, err := x509.CreateCertificate(rand.Reader, leaf, &x509.Certificate{}, request.PublicKey, signer.PrivateKey)
	check(err)
	a.issued = append(a.issued, der)
}

func TestADomainGetsOneCertificateByACME(t *testing.T) {
	t.Parallel()
	mock := &authority{t: t, domain: "race.test"}
	directory := httptest.NewServer(mock)
	defer directory.Close()
	source := server.ACME{Domain: mock.domain, Cache: t.TempDir(), Directory: directory.URL}
	r := newRig(t, func(c *server.Config) { c.TLS = source.TLS(c.Log) })
	mock.rig = r
	r.wantName(mock.domain)
	if _, err := r.presented("other.test"); err == nil {
		t.Error("another name was served")
	}
	r.stop()
	r.start()
	served := r.wantName(mock.domain)
	mock.mu.Lock()
	defer mock.mu.Unlock()
	if !mock.proven || len(mock.issued) != 1 || !slices.Equal(served.Raw, mock.issued[0]) {
		t.Errorf("proven %v, %d issued", mock.proven, len(mock.issued))
	}
}

func TestACertificateThatCannotBeSavedIsReported(t *testing.T) {
	t.Parallel()
	mock := &authority{t: t, domain: "race.test"}
	directory := httptest.NewServer(mock)
	defer directory.Close()
	// A link to nowhere reads as empty, and takes no writes even from root.
	source := server.ACME{Domain: mock.domain, Cache: filepath.Join(t.TempDir(), "acme"), Directory: directory.URL}
	must(t, os.Symlink(filepath.Join(t.TempDir(), "gone", "acme"), source.Cache))
	r := newRig(t, func(c *server.Config) { c.TLS = source.TLS(c.Log) })
	mock.rig = r
	_, _ = r.presented(mock.domain)
	r.wantLogged("cannot save a certificate")
}
