//go:build !js

package webrtc

import (
	"github.com/pion/ice/v4"
	"github.com/pion/logging"
	pion "github.com/pion/webrtc/v4"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
)

var connect = Pion(pion.SettingEngine{})

// Pion returns lines for [direct.Join] with settings of the caller's own, such as a range of ports, some interfaces
// only, or a virtual network. mDNS is off: a peer that hides behind such a name is found when it calls.
func Pion(settings pion.SettingEngine) direct.Connect {
	settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	// A path through two NATs is the usual one, so it need not wait for a better.
	settings.SetSrflxAcceptanceMinWait(0)
	settings.SetPrflxAcceptanceMinWait(0)
	if settings.LoggerFactory == nil {
		settings.LoggerFactory = &logging.DefaultLoggerFactory{DefaultLogLevel: logging.LogLevelDisabled}
	}
	return func(config direct.LineConfig) (direct.Line, error) {
		var servers []pion.ICEServer
		for _, s := range config.Servers {
			servers = append(servers, pion.ICEServer{URLs: []string{s.URL}, Username: s.Username, Credential: s.Password})
		}
		// An API of its own has no codecs, and so accepts no media.
		api := pion.NewAPI(pion.WithSettingEngine(settings), pion.WithMediaEngine(&pion.MediaEngine{}))
		peer, err := api.NewPeerConnection(pion.Configuration{ICEServers: servers})
		if err != nil {
			return nil, err
		}
		l := &line{LineConfig: config, peer: peer, heard: make(chan string, waitingSignals)}
		go l.negotiate()
		if err := l.open(); err != nil {
			l.Close()
			return nil, err
		}
		return l, nil
	}
}

// waitingSignals is more than a device lets through.
const waitingSignals = 128

type line struct {
	direct.LineConfig
	peer                *pion.PeerConnection
	messages, datagrams *pion.DataChannel
	heard               chan string
}

func (l *line) open() (err error) {
	l.peer.OnICECandidate(func(candidate *pion.ICECandidate) {
		if candidate != nil {
			l.say(candidate.ToJSON().Candidate)
		}
	})
	l.peer.OnConnectionStateChange(func(state pion.PeerConnectionState) {
		if state == pion.PeerConnectionStateFailed || state == pion.PeerConnectionStateClosed {
			l.Packets.End(errLost)
		}
	})
	l.peer.OnDataChannel(func(*pion.DataChannel) { l.Packets.End(transport.ErrMalformed) })
	if l.messages, err = l.channel(&pion.DataChannelInit{ID: new(uint16(messagesID))}); err != nil {
		return err
	}
	l.datagrams, err = l.channel(&pion.DataChannelInit{ID: new(uint16(datagramsID)), Ordered: new(false), MaxRetransmits: new(uint16(0))})
	if err != nil || !l.Offers {
		return err
	}
	return l.describe(l.peer.CreateOffer(nil))
}

func (l *line) channel(options *pion.DataChannelInit) (*pion.DataChannel, error) {
	options.Negotiated = new(true)
	channel, err := l.peer.CreateDataChannel("", options)
	if err != nil {
		return nil, err
	}
	channel.OnMessage(func(m pion.DataChannelMessage) { l.check(l.Packets.Deliver(m.Data, *options.ID == messagesID)) })
	channel.OnClose(func() { l.Packets.End(errLost) })
	return channel, nil
}

func (l *line) check(err error) {
	if err != nil {
		l.Packets.End(err)
	}
}

func (l *line) say(signal string) { l.check(l.Signals.Deliver([]byte(signal), true)) }

// describe tells the other end first, since the candidates come as soon as the description is set.
func (l *line) describe(own pion.SessionDescription, err error) error {
	if err != nil {
		return err
	}
	l.say(own.SDP)
	return l.peer.SetLocalDescription(own)
}

// negotiate has a goroutine of its own, because pion may block on a signal and on closing.
func (l *line) negotiate() {
	for signal := range l.heard {
		switch {
		case !isDescription(signal):
			_ = l.peer.AddICECandidate(pion.ICECandidateInit{Candidate: signal}) // Another may do.
		case l.Offers:
			l.check(l.peer.SetRemoteDescription(pion.SessionDescription{Type: pion.SDPTypeAnswer, SDP: signal}))
		default:
			l.check(l.peer.SetRemoteDescription(pion.SessionDescription{Type: pion.SDPTypeOffer, SDP: signal}))
			l.check(l.describe(l.peer.CreateAnswer(nil)))
		}
	}
	_ = l.peer.Close() // Nobody is left to tell.
}

func (l *line) Hear(signal string) {
	select {
	case l.heard <- signal:
	default:
	}
}

func (l *line) Send(data []byte, reliable bool) {
	if reliable {
		l.check(l.messages.Send(data))
	} else if l.messages.ReadyState() == pion.DataChannelStateOpen && l.datagrams.BufferedAmount() < staleBacklog {
		_ = l.datagrams.Send(data) // A datagram may be lost.
	}
}

func (l *line) Close() { close(l.heard) }
