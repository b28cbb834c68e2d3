package netsim_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/rollback/netsim"
)

const (
	ms    = time.Millisecond
	count = 50_000
)

// cross sends packet n at n milliseconds, and returns the numbers in order of arrival with the time that each took.
func cross(link *netsim.Link, reliable bool) (numbers []int, times []time.Duration) {
	drain := func(now time.Duration) {
		for delivery, ok := link.Receive(now); ok; delivery, ok = link.Receive(now) {
			n := int(binary.LittleEndian.Uint32(delivery.Data))
			numbers, times = append(numbers, n), append(times, delivery.At-time.Duration(n)*ms)
		}
	}
	for n := range count {
		link.Send(time.Duration(n)*ms, binary.LittleEndian.AppendUint32(nil, uint32(n)), reliable)
		drain(time.Duration(n) * ms)
	}
	drain(time.Hour)
	return numbers, times
}

func expectNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > want/10 {
		t.Errorf("%s is %v, and should be near %v", what, got, want)
	}
}

func TestLossHasItsShareAndItsBursts(t *testing.T) {
	for _, conditions := range []netsim.Conditions{{Loss: 0.05}, {Loss: 0.1, Burst: 4}, {Loss: 0.4, Burst: 2}} {
		numbers, _ := cross(netsim.NewLink(conditions, 1), false)
		lost, bursts := float64(count-len(numbers)), 0.0
		for i := 1; i < len(numbers); i++ {
			if numbers[i] != numbers[i-1]+1 {
				bursts++
			}
		}
		expectNear(t, "the loss", lost/count, conditions.Loss)
		expectNear(t, "the length of a burst", lost/bursts, max(conditions.Burst, 1))
	}
}

func TestJitterSpreadsAroundTheLatency(t *testing.T) {
	numbers, times := cross(netsim.NewLink(netsim.Conditions{Latency: 50 * ms, Jitter: 20 * ms}, 1), false)
	slices.Sort(times)
	if times[0] < 30*ms || times[0] > 31*ms || times[count-1] < 69*ms || times[count-1] > 70*ms || slices.IsSorted(numbers) {
		t.Errorf("packets took from %v to %v, or none overtook another", times[0], times[count-1])
	}
}

func TestReorderingAndDuplication(t *testing.T) {
	numbers, _ := cross(netsim.NewLink(netsim.Conditions{Duplicate: 0.2}, 1), false)
	expectNear(t, "the share of duplicates", float64(len(numbers)-count)/count, 0.2)
	_, times := cross(netsim.NewLink(netsim.Conditions{Reorder: 0.1}, 1), false)
	held := slices.DeleteFunc(times, func(took time.Duration) bool { return took == 0 })
	expectNear(t, "the share held back", float64(len(held))/count, 0.1)
}

func TestMessagesAllArriveInOrder(t *testing.T) {
	link := netsim.NewLink(netsim.Conditions{Latency: 20 * ms, Jitter: 15 * ms, Loss: 0.3, Reorder: 0.5, Duplicate: 0.5}, 1)
	link.Cut(time.Second)
	numbers, times := cross(link, true)
	if len(numbers) != count || !slices.IsSorted(numbers) || times[0] < time.Second {
		t.Errorf("%d arrived, the first after %v, or out of order", len(numbers), times[0])
	}
}

func TestOutageLosesDatagrams(t *testing.T) {
	link := netsim.NewLink(netsim.Conditions{}, 1)
	link.Cut(time.Second)
	if numbers, _ := cross(link, false); numbers[0] != 1000 || len(numbers) != count-1000 {
		t.Errorf("%d arrived, from number %d", len(numbers), numbers[0])
	}
}

func TestJitterCanBeMoreThanTheLatency(t *testing.T) {
	_, times := cross(netsim.NewLink(netsim.Conditions{Latency: 5 * ms, Jitter: 100 * ms}, 1), false)
	if least, most := slices.Min(times), slices.Max(times); least != 0 || most < 100*ms || most > 105*ms {
		t.Errorf("packets took from %v to %v", least, most)
	}
}

func TestALineHasASpeed(t *testing.T) {
	link := netsim.NewLink(netsim.Conditions{Kbits: 800}, 1)
	link.Send(0, make([]byte, 100_000), true)
	for range 100 {
		link.Send(0, make([]byte, 930), false) // 10 ms each, with their headers
	}
	link.Send(0, nil, true)
	var datagrams, messages []time.Duration
	for delivery, ok := link.Receive(time.Hour); ok; delivery, ok = link.Receive(time.Hour) {
		if at := delivery.At.Round(10 * time.Millisecond); delivery.Reliable {
			messages = append(messages, at)
		} else {
			datagrams = append(datagrams, at)
		}
	}
	if len(datagrams) != 26 || datagrams[0] != 110*time.Millisecond {
		t.Errorf("the datagrams came at %v", datagrams)
	}
	if len(messages) != 2 || messages[0] != 1060*time.Millisecond || messages[1] != 1320*time.Millisecond {
		t.Errorf("the messages came at %v", messages)
	}
}
