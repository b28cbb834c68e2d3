package yardstick

import "testing"

// Report adds a yardsticks/op column to a benchmark. Call it after the loop.
func Report(b *testing.B) {
	b.Helper()
	b.StopTimer()
	b.ReportMetric(Of(b.Elapsed())/float64(b.N), "yardsticks/op")
}
