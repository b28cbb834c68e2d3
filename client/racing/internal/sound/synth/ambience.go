package synth

// ambience makes the sounds of tyres, surfaces and weather.
type ambience struct {
	squeal, gravel, kerb, wind, rain float32

	noise                  noise
	screech, flutter, slap float32
	low, middle, gust      float32
}

func (a *ambience) render(out *block, mix *Mix) {
	glide(&a.squeal, unit(mix.Squeal), 0.03)
	glide(&a.gravel, unit(mix.Gravel), 0.03)
	glide(&a.kerb, unit(mix.Kerb), 0.08)
	glide(&a.wind, unit(mix.Wind), 0.01)
	glide(&a.rain, unit(mix.Rain), 0.005)
	if a.squeal+a.gravel+a.kerb+a.wind+a.rain == 0 {
		return
	}
	flutter := sine(advance(&a.flutter, 13*blockSeconds))
	screechHz := 820 + 260*a.squeal + 35*flutter
	for i := range out {
		white := a.noise.next()
		a.low += (white - a.low) * 0.02
		a.middle += (white - a.middle) * 0.13
		// The wind rises in pitch as it grows.
		a.gust += (white - a.gust) * (0.05 + 0.25*a.wind)
		screech := sine(advance(&a.screech, (screechHz+900*a.low)/SampleRate))
		slap := 1 - advance(&a.slap, 34.0/SampleRate)

		x := a.squeal*(0.055*screech+0.06*a.middle) +
			a.gravel*(0.9*a.low+0.16*a.middle*(1+flutter)) +
			a.kerb*(slap*slap-1.0/3)*(0.3+a.low) +
			a.wind*0.22*(a.gust-a.low)
		// Each ear gets its own rain, which makes it wide.
		out[i][0] += x + a.rain*0.035*white
		out[i][1] += x + a.rain*0.035*a.noise.next()
	}
}
