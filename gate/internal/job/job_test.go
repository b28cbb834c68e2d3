package job

import (
	"bytes"
	"testing"
)

func TestResultsSurviveAGameThatPrints(t *testing.T) {
	var stream bytes.Buffer
	for _, text := range []string{"one", "two"} {
		stream.WriteString("a line\nand half of one")
		if err := Write(&stream, &Result{Error: text}); err != nil {
			t.Fatal(err)
		}
	}
	var got string
	err := Read(&stream, func(r *Result) error { got += r.Error; return nil })
	if err != nil || got != "onetwo" {
		t.Errorf("read %q and %v", got, err)
	}
}

func FuzzRead(f *testing.F) {
	var stream bytes.Buffer
	if err := Write(&stream, &Job{Replay: []byte("file"), Window: &Window{1, 2}}); err != nil {
		f.Fatal(err)
	}
	f.Add(stream.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		messages := 0
		_ = Read(bytes.NewReader(data), func(*Job) error { messages++; return nil })
		if marks := bytes.Count(data, []byte(mark)); messages > marks {
			t.Errorf("%d messages from %d marks", messages, marks)
		}
	})
}
