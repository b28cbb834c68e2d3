package server

import (
	"net/http"
	"net/netip"
	"testing"
)

func TestAForwardedAddressIsNotBelievedOverQUIC(t *testing.T) {
	s := &Server{guard: newGuard(Limits{}, nil), config: Config{Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}}
	for protocol, want := range map[int]string{1: "203.0.113.7/32", 3: "10.0.0.2/32"} {
		request := &http.Request{ProtoMajor: protocol, RemoteAddr: "10.0.0.2:1", Header: http.Header{"X-Forwarded-For": {"203.0.113.7"}}}
		if got := s.client(request).String(); got != want {
			t.Errorf("HTTP/%d is charged to %s, want %s", protocol, got, want)
		}
	}
}
