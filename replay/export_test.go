package replay

const MaxKeyframeBytes = maxKeyframeBytes

// Sections splits a well-formed file into its payloads.
func Sections(data []byte) (payloads [][]byte) {
	for rest := data[preambleSize:]; len(rest) > 0; {
		var payload []byte
		_, payload, rest, _ = readSection(rest)
		payloads = append(payloads, payload)
	}
	return payloads
}

// Assemble puts valid checks around any payloads, so that a test reaches the parsers behind them.
func Assemble(header, chunk, end []byte) []byte {
	return appendSection(appendSection(appendSection(appendPreamble(nil), kindHeader, header), kindChunk, chunk), kindEnd, end)
}

// WithVersion returns a file as another format version would start it.
func WithVersion(data []byte, version byte) []byte {
	return append(appendCRC(append([]byte(magic), version, 0), 0), data[preambleSize:]...)
}

// SetSize makes a writer take its file to be so large already.
func (w *Writer) SetSize(size int) { w.size = size }
