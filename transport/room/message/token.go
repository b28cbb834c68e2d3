package message

import "strings"

const receiptSeparator = "."

// JoinToken puts a view's receipts behind a token, so that whoever keeps the token keeps them too.
func JoinToken(token string, receipts []string) string {
	return strings.Join(append([]string{token}, receipts...), receiptSeparator)
}

// SplitToken undoes JoinToken.
func SplitToken(joined string) (token string, receipts []string) {
	parts := strings.Split(joined, receiptSeparator)
	return parts[0], parts[1:]
}
