package server

import (
	"context"
	"math"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/retick/retick/transport/room"
)

type metrics struct {
	registry                              *prometheus.Registry
	players, matches                      prometheus.Gauge
	connections                           *prometheus.GaugeVec
	ticks, recovered, panics, storeErrors prometheus.Counter
	setAside                              prometheus.Counter
	refusals, replays, results            *prometheus.CounterVec
	// droppedLines have yet to be owned up to in the log.
	droppedLines           atomic.Int64
	lateness, storeSeconds prometheus.Histogram
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(prometheus.WrapRegistererWithPrefix("retick_", registry))
	gauge := func(name, help string) prometheus.GaugeOpts { return prometheus.GaugeOpts{Name: name, Help: help} }
	counter := func(name, help string) prometheus.CounterOpts { return prometheus.CounterOpts{Name: name, Help: help} }

	with.NewGaugeFunc(gauge("rooms", "Rooms on this server."), func() float64 { return float64(s.guard.rooms.inUse()) })
	with.NewGaugeFunc(gauge("queued", "Devices that wait for a quick match."), func() float64 { return float64(s.guard.queued.inUse()) })
	with.NewGaugeFunc(gauge("stuck_calls", "Calls into the game that were given up and still run."), func() float64 { return float64(s.watchdog.stuck.Load()) })
	with.NewGaugeFunc(gauge("results_waiting", "Results that the hook or the webhook has yet to take."), func() float64 { return float64(s.resultsWaiting()) })
	with.NewGaugeFunc(gauge("sockets", "Open TCP and QUIC connections."), func() float64 { return float64(s.guard.sockets.inUse()) })
	with.NewGaugeFunc(gauge("store_bytes", "Size of the stored replays."), func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), lookupTime)
		defer cancel()
		used, err := s.config.Store.Used(ctx)
		if err != nil {
			return math.NaN()
		}
		return float64(used)
	})
	return &metrics{
		registry:    registry,
		players:     with.NewGauge(gauge("players", "Players in rooms.")),
		matches:     with.NewGauge(gauge("matches", "Matches being played.")),
		connections: with.NewGaugeVec(gauge("connections", "Connections to rooms."), []string{"transport"}),
		ticks:       with.NewCounter(counter("sealed_ticks_total", "Frames sealed.")),
		recovered:   with.NewCounter(counter("recovered_rooms_total", "Rooms brought back from the store.")),
		panics:      with.NewCounter(counter("panics_total", "Rooms and requests ended by a panic, and uploads and previews that crashed or hung.")),
		setAside:    with.NewCounter(counter("rooms_set_aside_total", "Rooms ended because the game crashed the server or never returned.")),
		storeErrors: with.NewCounter(counter("store_errors_total", "Failed work for the store.")),
		refusals:    with.NewCounterVec(counter("refusals_total", "Requests turned away, by the limit that did it."), []string{"limit"}),
		replays:     with.NewCounterVec(counter("replays_total", "Replays stored."), []string{"source"}),
		results:     with.NewCounterVec(counter("result_deliveries_total", "Tries to hand a result to the hook or the webhook."), []string{"outcome"}),
		lateness: with.NewHistogram(prometheus.HistogramOpts{
			Name: "seal_lateness_seconds", Help: "How long after it was due a room woke to seal a frame.",
			Buckets: []float64{.0005, .001, .002, .004, .008, .012, 1. / 60, 2. / 60, .1, .25, 1},
		}),
		storeSeconds: with.NewHistogram(prometheus.HistogramOpts{Name: "store_write_seconds", Help: "How long a room's durable write took."}),
	}
}

// Admin serves /metrics for Prometheus, /healthz and /readyz. It belongs on an
// address that the public cannot reach.
func (s *Server) Admin() http.Handler {
	mux := s.healthRoutes()
	mux.Handle("GET /metrics", promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{}))
	return mux
}

// roomMeter is one room's share of the metrics.
type roomMeter struct {
	*metrics
	last room.Stats
	due  time.Time
}

func (m *roomMeter) observe(stats room.Stats, now, next time.Time) {
	if stats.Players != m.last.Players {
		m.players.Add(float64(stats.Players - m.last.Players))
	}
	switch {
	case stats.Playing && !m.last.Playing:
		m.matches.Inc()
	case !stats.Playing && m.last.Playing:
		m.matches.Dec()
	case stats.Tick > m.last.Tick:
		// After a stall every frame that it held up is counted, each as late as the first.
		for range stats.Tick - m.last.Tick {
			m.ticks.Inc()
			m.lateness.Observe(max(now.Sub(m.due), 0).Seconds())
		}
	}
	m.last, m.due = stats, next
}

func (m *roomMeter) clear() { m.observe(room.Stats{}, m.due, m.due) }
