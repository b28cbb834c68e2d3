package pad

import (
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/closing"
	"github.com/retick/retick/transport/play/roomlink"
)

// InRoom reports whether a room has let the phone in, and has not closed its link since.
func (p *Phone) InRoom() bool {
	return p.Pad != nil && p.Status() != roomlink.Closed && p.View().Code != ""
}

// Door returns what a phone that is not in a room shows: why not, what can be done about it, and a field for a code.
// The welcome is its heading while nothing has gone wrong.
func (p *Phone) Door(welcome string) ui.Node {
	notice, text, joining := closing.Notice{Heading: welcome}, "Scan the code on the screen, or type it here.", false
	switch {
	case p.Pad == nil:
	case p.Status() != roomlink.Closed:
		notice.Heading, text, joining = "Joining…", "Room "+p.Code(), true
	case p.Err() != nil:
		notice, text = closing.Explain(p.Err()), p.Err().Error()
	}
	var remedy ui.Node
	switch notice.Remedy {
	case closing.Rejoin:
		remedy = ui.Button("#door-action.primary", notice.Label, p.rejoin)
	case closing.Watch:
		remedy = ui.Button("#door-action.primary", "Try again", p.rejoin)
	case closing.Reload:
		remedy = ui.Button("#door-action.primary", notice.Label, p.Reload)
	case closing.NoRemedy:
	}
	code := ui.Input("#code-field", "text", "Room code", p.typedCode, func(typed string) { p.typedCode = typed })
	code.OnPress = func() { p.Join(p.typedCode, 0, "") }
	code = code.With("placeholder", "Code").With("autocapitalize", "characters").With("autocomplete", "off").With("enterkeyhint", "go")
	return ui.New("section.stack",
		ui.Text("h1#door-heading", notice.Heading), ui.Text("p#door-text.note", text).With("role", "status"), remedy,
		ui.If(p.MoveBack != nil, ui.Button("#move-back", "Go back to the last address", p.MoveBack)),
		ui.If(!joining, ui.New("div#code-form.row", code, ui.Button("#join", "Join", code.OnPress))),
	)
}
