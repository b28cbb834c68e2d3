package store

import "context"

// Yield releases a lease so that any server may claim it at once. After a plain Release, a [Shared] store keeps the
// room for its last holder as long as that server lives.
func Yield(ctx context.Context, lease Lease) error {
	defer lease.Release()
	if shared, ok := lease.(interface{ Yield(context.Context) error }); ok {
		return shared.Yield(ctx)
	}
	return nil
}
