//go:build !fixedwraps

package fixed

// See wraps_on.go for what these do under -tags=fixedwraps.

func listed(product Num) Num { return product }

func listedQuotient(quotient, _, _ Num) Num { return quotient }
