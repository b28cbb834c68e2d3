//go:build !js

package webrtc_test

import (
	"bytes"
	"fmt"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pion/logging"
	"github.com/pion/transport/v5/vnet"
	"github.com/pion/turn/v5"
	pion "github.com/pion/webrtc/v4"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/direct/testdata/directtest"
	"github.com/retick/retick/transport/direct/webrtc"
	"github.com/retick/retick/transport/internal/meeting"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
)

const (
	frame, latency = time.Second / 60, 20 * time.Millisecond
	// The addresses are those set aside for documentation, and exist only in the virtual network.
	stunIP = "192.0.2.1"
)

var turnServer = direct.ICEServer{URL: "turn:" + stunIP + ":3479", Username: "ada", Password: "a password"}

var (
	fullCone       = vnet.NATType{MappingBehavior: vnet.EndpointIndependent, FilteringBehavior: vnet.EndpointIndependent}
	restricted     = vnet.NATType{MappingBehavior: vnet.EndpointIndependent, FilteringBehavior: vnet.EndpointAddrDependent}
	portRestricted = vnet.NATType{MappingBehavior: vnet.EndpointIndependent, FilteringBehavior: vnet.EndpointAddrPortDependent}
	symmetric      = vnet.NATType{MappingBehavior: vnet.EndpointAddrPortDependent, FilteringBehavior: vnet.EndpointAddrPortDependent}
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// internet returns the settings of a device behind each NAT. Between them are the server's own STUN, and a TURN server.
func internet(t *testing.T, nats [2]vnet.NATType) (settings [2]pion.SettingEngine) {
	quiet := &logging.DefaultLoggerFactory{DefaultLogLevel: logging.LogLevelDisabled}
	wan := must(vnet.NewRouter(&vnet.RouterConfig{CIDR: "192.0.2.0/24", MinDelay: latency, LoggerFactory: quiet}))
	server := must(vnet.NewNet(&vnet.NetConfig{StaticIPs: []string{stunIP}}))
	check(wan.AddNet(server))
	for i, nat := range nats {
		lan := must(vnet.NewRouter(&vnet.RouterConfig{
			CIDR: fmt.Sprintf("10.0.%d.0/24", i), StaticIPs: []string{fmt.Sprintf("192.0.2.%d", 10+i)}, NATType: &nat, LoggerFactory: quiet,
		}))
		device := must(vnet.NewNet(&vnet.NetConfig{}))
		check(lan.AddNet(device))
		check(wan.AddRouter(lan))
		settings[i].SetNet(device)
	}
	check(wan.Start())
	socket := must(server.ListenPacket("udp4", stunIP+":3478"))
	go func() {
		request := make([]byte, 1500)
		for size, from, err := socket.ReadFrom(request); err == nil; size, from, err = socket.ReadFrom(request) {
			_, _ = socket.WriteTo(meeting.AnswerSTUN(nil, request[:size], from.(*net.UDPAddr).AddrPort()), from)
		}
	}()
	relay := must(turn.NewServer(turn.ServerConfig{
		LoggerFactory: quiet,
		AuthHandler: func(r *turn.RequestAttributes) (string, []byte, bool) {
			return r.Username, turn.GenerateAuthKey(turnServer.Username, r.Realm, turnServer.Password), true
		},
		Realm: "test",
		PacketConnConfigs: []turn.PacketConnConfig{{
			PacketConn:            must(server.ListenPacket("udp4", stunIP+":3479")),
			RelayAddressGenerator: &turn.RelayAddressGeneratorStatic{RelayAddress: net.ParseIP(stunIP), Address: stunIP, Net: server},
		}},
	}))
	t.Cleanup(func() {
		time.Sleep(time.Minute) // for pion's goroutines to end
		check(relay.Close())
		check(socket.Close())
		check(wan.Stop())
	})
	return settings
}

func TestOrdinaryNATsAreCrossedAndSymmetricOnesRelayed(t *testing.T) {
	for name, c := range map[string]struct {
		nats [2]vnet.NATType
		want transport.Kind
	}{
		"full cone":                     {[2]vnet.NATType{fullCone, fullCone}, transport.Direct},
		"restricted":                    {[2]vnet.NATType{restricted, restricted}, transport.Direct},
		"port-restricted":               {[2]vnet.NATType{portRestricted, portRestricted}, transport.Direct},
		"symmetric and restricted":      {[2]vnet.NATType{symmetric, restricted}, transport.Direct},
		"symmetric and port-restricted": {[2]vnet.NATType{symmetric, portRestricted}, transport.Relayed},
		"symmetric":                     {[2]vnet.NATType{symmetric, symmetric}, transport.Relayed},
	} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { playAcross(t, c.nats, c.want) }) })
	}
}

func TestAnOperatorsTURNServerCrossesSymmetricNATs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { playAcross(t, [2]vnet.NATType{symmetric, symmetric}, transport.Direct, turnServer) })
}

func playAcross(t *testing.T, nats [2]vnet.NATType, want transport.Kind, more ...direct.ICEServer) {
	network := &directtest.Network{ToServer: netsim.Conditions{Latency: latency}}
	var rooms []direct.Room
	until := func(what string, limit time.Duration, done func() bool) time.Duration {
		t.Helper()
		began := time.Now()
		for !done() {
			if time.Sleep(frame); time.Since(began) > limit {
				t.Fatalf("waited %v for %s: %v", limit, what, rooms[len(rooms)-1].Status())
			}
			network.Pump()
			for _, r := range rooms {
				r.Update(frame)
			}
		}
		return time.Since(began)
	}
	var joined time.Duration
	for i, settings := range internet(t, nats) {
		connect := webrtc.Pion(settings)
		config := play.Config{Rules: tally.Game.Rules, Dial: network.NewDevice().Dial, DialInPlace: true, Code: []string{"", directtest.Code}[i]}
		r := direct.Join(direct.Config{Play: config, ShowAddress: true}, func(line direct.LineConfig) (direct.Line, error) {
			line.Servers = append([]direct.ICEServer{{URL: "stun:" + stunIP + ":3478"}}, more...)
			return connect(line)
		})
		defer r.Close()
		rooms = append(rooms, r)
		joined = until("a welcome", 5*time.Second, func() bool { return r.Client().Status() == roomlink.Connected })
	}
	host, guest := rooms[0], rooms[1]
	joined += until("the path", 5*time.Second-joined, func() bool { return guest.Status().Path == want })
	t.Logf("%s after %v", want, joined.Round(time.Millisecond))

	// A direct match goes on with no server.
	network.SetServerDown(want == transport.Direct)
	host.Client().Start()
	until("the result", time.Minute, func() bool { return guest.Client().View().Result() != nil && host.Client().View().Result() != nil })
	id := guest.Client().View().Result().Replay
	summary := must(replay.Verify(tally.Game.Rules, must(guest.Replay(id)), replay.Limits{}))
	present := tally.Game.State(summary.Match).Seats[1].Present
	if guest.Status().Path != want || present != tally.DefaultTicks || !bytes.Equal(must(host.Replay(id)), must(guest.Replay(id))) {
		t.Errorf("the guest played %d ticks, or has another replay: %v", present, guest.Status())
	}
}
