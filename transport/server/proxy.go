package server

import (
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// forwardingHeaders give a proxy away. Only the first is ever believed.
var forwardingHeaders = []string{"X-Forwarded-For", "Forwarded", "X-Real-Ip", "X-Forwarded-Proto", "Via"}

// client is the address that a request's limits are charged to.
func (s *Server) client(r *http.Request) netip.Prefix {
	ip, _ := s.sender(r)
	return network(ip)
}

// sender also says whether the sender claims to pass the request on for somebody else.
func (s *Server) sender(r *http.Request) (ip netip.Addr, forwards bool) {
	ip = parseIP(r.RemoteAddr)
	if r.ProtoMajor == 3 {
		return ip, false // Whatever relays UDP cannot touch the headers, so they are the client's own.
	}
	if !s.isProxy(ip) {
		return ip, saysForwarded(r)
	}
	// Each proxy appends the address that it saw, so only the end of the list can be believed.
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		forwarded := parseIP(strings.TrimSpace(hop))
		if !s.isProxy(ip) || !forwarded.IsValid() {
			return ip, forwarded.IsValid()
		}
		ip = forwarded
	}
	return ip, false
}

func (s *Server) isProxy(ip netip.Addr) bool {
	return slices.ContainsFunc(s.config.Proxies, func(proxy netip.Prefix) bool { return proxy.Contains(ip) })
}

// noticeProxy tells the operator of a proxy behind which all visitors have one address, and so one set of limits.
func (s *Server) noticeProxy(r *http.Request) {
	ip, forwards := s.sender(r)
	switch {
	case !forwards && !s.namesNobody(r) || !s.proxies.due(network(ip).String()):
	case forwards:
		s.logLater(slog.LevelWarn, "a request was forwarded by an address that is not a named proxy, so all who come through it share "+
			"one visitor's limits: if the proxy is yours, name it with --proxy", "proxy", ip)
	default:
		s.logLater(slog.LevelWarn, "a proxy sent no X-Forwarded-For, so all who come through it share one visitor's limits, and can pose as "+
			"any address: have it set that header", "proxy", ip)
	}
}

// namesNobody tells a named proxy that leaves out its visitor's address from an operator who is on that machine.
func (s *Server) namesNobody(r *http.Request) bool {
	if r.ProtoMajor == 3 || r.Header["X-Forwarded-For"] != nil || !s.isProxy(parseIP(r.RemoteAddr)) {
		return false
	}
	// Unless told otherwise nginx changes Host too, but a browser's Origin and Referer still name the public address.
	public := hostname(s.config.PublicURL)
	named := []string{hostname(requestOrigin(r)), hostname(r.Header.Get("Origin")), hostname(r.Referer())}
	return saysForwarded(r) || public != "" && !isLoopback(public) && slices.Contains(named, public)
}

func saysForwarded(r *http.Request) bool {
	return slices.ContainsFunc(forwardingHeaders, func(name string) bool { return r.Header[name] != nil })
}
