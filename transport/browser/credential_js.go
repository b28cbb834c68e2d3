package browser

import (
	"context"
	"errors"
	"strings"
	"syscall/js"
)

// Credential asks the page who the player is. It calls the page's global function retickCredential, which returns a
// string or a promise of one. Without such a function the player is a guest. It suits the Credential of a play.Config.
func Credential(ctx context.Context) (_ string, err error) {
	defer func() { err = forPlayer(err) }()
	defer catch(&err)
	ask := js.Global().Get("retickCredential")
	if ask.Type() != js.TypeFunction {
		return "", nil
	}
	answer, err := await(ctx, js.Global().Get("Promise").Call("resolve", ask.Invoke()))
	switch {
	case err != nil || !answer.Truthy():
		return "", err
	case answer.Type() != js.TypeString:
		return "", errors.New("retickCredential must give a string")
	}
	return answer.String(), nil
}

// forPlayer keeps the message of an Error that the page threw. A TypeError is the browser's own, as from a failed fetch,
// and only the console gets it.
func forPlayer(err error) error {
	if err == nil {
		return nil
	}
	switch kind, text, _ := strings.Cut(err.Error(), ": "); kind {
	case "TypeError":
		js.Global().Get("console").Call("warn", "retickCredential: "+err.Error())
		return errNoAnswer
	case "Error":
		return errors.New(text)
	default:
		return err
	}
}
