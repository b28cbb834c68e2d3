package main

func measureGraphs(t *table, _ []inputs) error {
	var copies, checksums []float64
	for _, crates := range []*tests{cratesTests, cratesInWasm} {
		r, err := crates.benchmark("Heap", runs(3, "150x")...)
		if err != nil {
			return err
		}
		step := r.figure("Heap", "step-ns")
		copies = append(copies, r.figure("Heap", "save-and-load-ns")/step)
		checksums = append(checksums, r.figure("Heap", "checksum-ns")/step)
	}
	t.row("Save and load of 200 Box2D bodies, over their step: native / js/wasm", atMost(0.35, 0.35), copies...)
	t.row("Their checksum, over their step: native / js/wasm", atMost(1, 1), checksums...)

	r, err := coreTests.benchmark("Entities/^10000?$/(save|checksum)", shortRuns()...)
	if err != nil {
		return err
	}
	t.row("Cost for each of 10,000 entities in a map, over that of 1,000: save or load / checksum", atMost(1.5, 1.5),
		r.ratio("Entities/10000/save-or-load", "Entities/1000/save-or-load")/10, r.ratio("Entities/10000/checksum", "Entities/1000/checksum")/10)
	t.row("Allocations in either", atMost(0), r.worst("Entities/*/*", allocations))
	return nil
}
