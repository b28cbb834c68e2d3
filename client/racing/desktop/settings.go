//go:build !js

package desktop

import (
	"log"
	"os"
	"path/filepath"

	"github.com/retick/retick/client/browser/storage"
)

// folder is a storage.Backend with a file for each key.
type folder string

// userStore keeps the bindings, and what has been taught, in the user's configuration folder.
func userStore() *storage.Store {
	config, err := os.UserConfigDir()
	if err != nil {
		log.Printf("the controls will not be remembered: %v", err)
		return &storage.Store{}
	}
	return &storage.Store{Backend: folder(filepath.Join(config, "retick"))}
}

func (f folder) Get(key string) (string, bool) {
	text, err := os.ReadFile(filepath.Join(string(f), key))
	return string(text), err == nil
}

func (f folder) Set(key, text string) bool {
	err := os.MkdirAll(string(f), 0o755)
	if err == nil {
		err = os.WriteFile(filepath.Join(string(f), key), []byte(text), 0o644)
	}
	if err != nil {
		log.Printf("the controls will not be remembered: %v", err)
	}
	return err == nil
}

func (f folder) Remove(key string) { _ = os.Remove(filepath.Join(string(f), key)) }
