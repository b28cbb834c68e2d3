package tools

import (
	"net"
	"slices"
)

// lanAddresses lists this machine's IPv4 addresses that a phone might reach,
// the likeliest first. It reads the interfaces and sends nothing.
func lanAddresses() ([]string, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	var found []net.IP
	for _, device := range interfaces {
		// A bridge with no containers on it is up but not running, and a VPN is point to point.
		if device.Flags&(net.FlagRunning|net.FlagLoopback|net.FlagPointToPoint) != net.FlagRunning {
			continue
		}
		addresses, err := device.Addrs()
		if err != nil {
			return nil, err
		}
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil {
				found = append(found, network.IP.To4())
			}
		}
	}
	return likeliestFirst(found), nil
}

// likeliestFirst puts home routers' ranges before 172.16/12, which is mostly containers'.
func likeliestFirst(ips []net.IP) (hosts []string) {
	rank := func(ip net.IP) int {
		if !ip.IsPrivate() {
			return 3
		}
		return slices.Index([]byte{192, 10, 172}, ip[0])
	}
	slices.SortStableFunc(ips, func(a, b net.IP) int { return rank(a) - rank(b) })
	for _, ip := range ips {
		hosts = append(hosts, ip.String())
	}
	return hosts
}
