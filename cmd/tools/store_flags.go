package tools

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"
)

// storeFlags say which server's store a command works on.
type storeFlags struct {
	config     Config
	data, nats string
}

func declareStoreFlags(group *cobra.Command, config Config) *storeFlags {
	flags := &storeFlags{config: config}
	group.PersistentFlags().StringVar(&flags.data, "data", defaultDataFolder(config), "the server's data `folder`")
	if config.Serve.Cluster != nil {
		group.PersistentFlags().StringVar(&flags.nats, "nats", "", "the `URL` of a cluster's NATS, in place of --data (or set RETICK_NATS)")
	}
	return flags
}

// withShelf calls use with one part of the store, which inFolder opens if that is a folder.
func withShelf[Shelf any](cmd *cobra.Command, f *storeFlags, inFolder func(dir string) Shelf, use func(context.Context, Shelf) error) error {
	if f.config.Serve.Cluster != nil && !cmd.Flag("data").Changed {
		f.nats = cmp.Or(f.nats, os.Getenv("RETICK_NATS"))
	}
	if f.nats == "" {
		return use(cmd.Context(), inFolder(f.data))
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), keptTime)
	defer cancel()
	// This is a node that no player can be sent to.
	shared, err := f.config.Serve.Cluster(ctx, f.nats, f.config.Rules.Name, "about:"+cmd.Parent().Name(), 0)
	if err != nil {
		return err
	}
	defer shared.Close()
	shelf, ok := shared.(Shelf)
	if !ok {
		return errors.New("this game's shared store keeps no " + cmd.Parent().Name())
	}
	return use(ctx, shelf)
}
