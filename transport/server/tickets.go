package server

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/retick/retick/transport/room"
)

const (
	// minSecretBytes is the size of SHA-256, below which a key is easier to guess than a signature.
	minSecretBytes = 32
	minRSABits     = 2048
	// clockSkew is how far a backend's clock may be from the server's.
	clockSkew = 30 * time.Second
)

// Tickets admits those who bring a JSON Web Token that the game's backend has signed. It must have sub, which becomes
// the identity's ID, aud and exp. It may have name, rating, and room, which makes it good for that room alone.
type Tickets struct {
	// Audience is what aud must hold, so that another game's ticket is refused.
	Audience string
	// Keys are each a public key or a certificate in PEM (Ed25519, ECDSA or RSA), or else a shared secret of 32 bytes
	// or more. Space around a secret does not count. Give two while changing from one to the other.
	Keys [][]byte
	// Guests are the purposes for which a client may come with no ticket.
	Guests []Purpose
}

type ticketClaims struct {
	jwt.RegisteredClaims
	Name   string  `json:"name"`
	Rating float64 `json:"rating"`
	Room   string  `json:"room"`
}

// AdmitFunc checks the keys, and returns the value for Config.Admit.
func (t Tickets) AdmitFunc() (AdmitFunc, error) {
	if t.Audience == "" || len(t.Keys) == 0 {
		return nil, errors.New("tickets need an audience and a key")
	}
	// Each key serves only its own kind of algorithm, so a public key never passes for a secret.
	byAlgorithm := map[string][]jwt.VerificationKey{}
	for _, text := range t.Keys {
		key, algorithms, err := parseTicketKey(text)
		if err != nil {
			return nil, err
		}
		for _, algorithm := range algorithms {
			byAlgorithm[algorithm] = append(byAlgorithm[algorithm], key)
		}
	}
	keysFor := func(token *jwt.Token) (any, error) {
		return jwt.VerificationKeySet{Keys: byAlgorithm[token.Method.Alg()]}, nil
	}
	parser := jwt.NewParser(jwt.WithAudience(t.Audience), jwt.WithExpirationRequired(), jwt.WithLeeway(clockSkew))
	return func(_ context.Context, applicant Applicant) (room.Identity, error) {
		if applicant.Credential == "" && slices.Contains(t.Guests, applicant.Purpose) {
			return room.Identity{}, nil
		} else if applicant.Credential == "" {
			return room.Identity{}, Refuse("You need to sign in to this game first.")
		}
		var claims ticketClaims
		if _, err := parser.ParseWithClaims(applicant.Credential, &claims, keysFor); err != nil {
			return room.Identity{}, Refuse(ticketFault(err))
		}
		return claims.identity(applicant)
	}, nil
}

func (c *ticketClaims) identity(applicant Applicant) (room.Identity, error) {
	who := room.Identity{ID: c.Subject, Name: c.Name, Rating: int(math.Round(min(max(c.Rating, math.MinInt32), math.MaxInt32)))}
	switch err := who.Check(); {
	case err != nil:
		return room.Identity{}, Refuse(fmt.Sprintf("Your ticket is not valid: %v.", err))
	case who.ID == "":
		return room.Identity{}, Refuse("Your ticket does not say who you are: it has no sub.")
	case c.Room != "" && !strings.EqualFold(c.Room, applicant.Room):
		return room.Identity{}, Refuse("Your ticket is for another room.")
	}
	return who, nil
}

// ticketFault relies on the library checking the signature before any claim.
func ticketFault(err error) string {
	switch {
	case errors.Is(err, jwt.ErrTokenMalformed):
		return "Your ticket cannot be read. Sign in again."
	case errors.Is(err, jwt.ErrTokenInvalidAudience):
		return "Your ticket is for another game."
	case errors.Is(err, jwt.ErrTokenExpired):
		return "Your ticket has expired. Sign in again."
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		return "Your ticket is not valid yet."
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		return "Your ticket does not say which game it is for, or until when: it needs aud and exp."
	}
	return "Your ticket was not signed by this game."
}

func parseTicketKey(text []byte) (key jwt.VerificationKey, algorithms []string, err error) {
	block, _ := pem.Decode(text)
	secret := bytes.TrimSpace(text)
	switch {
	case block == nil && looksPublic(secret):
		// Anyone could sign with it, if it were taken for a secret.
		return nil, nil, errors.New("a ticket key looks like a public key, but is not in PEM")
	case block == nil && len(secret) < minSecretBytes:
		return nil, nil, fmt.Errorf("a ticket key's secret has %d bytes, and needs %d at least", len(secret), minSecretBytes)
	case block == nil:
		return secret, []string{"HS256", "HS384", "HS512"}, nil
	}
	if key, err = parsePublicKey(block); err != nil {
		return nil, nil, fmt.Errorf("a ticket key: %w", err)
	}
	switch key := key.(type) {
	case ed25519.PublicKey:
		return key, []string{"EdDSA"}, nil
	case *ecdsa.PublicKey:
		return key, []string{"ES256", "ES384", "ES512"}, nil
	case *rsa.PublicKey:
		if key.N.BitLen() >= minRSABits {
			return key, []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512"}, nil
		}
	}
	return nil, nil, fmt.Errorf("a ticket key must be Ed25519, ECDSA, or RSA of %d bits or more", minRSABits)
}

// looksPublic knows damaged PEM, JSON Web Keys, OpenSSH's lines, and DER bare or in base64.
func looksPublic(text []byte) bool {
	if _, err := x509.ParsePKIXPublicKey(text); err == nil {
		return true
	}
	return slices.ContainsFunc([]string{"-----", "{", "ssh-", "ecdsa-", "MII", "MFkw", "MCow", "LS0tLS"}, func(start string) bool {
		return bytes.HasPrefix(text, []byte(start))
	})
}

func parsePublicKey(block *pem.Block) (jwt.VerificationKey, error) {
	switch block.Type {
	case "PUBLIC KEY":
		return x509.ParsePKIXPublicKey(block.Bytes)
	case "RSA PUBLIC KEY":
		return x509.ParsePKCS1PublicKey(block.Bytes)
	case "CERTIFICATE":
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, err
		}
		return certificate.PublicKey, nil
	}
	return nil, fmt.Errorf("it is a %.40s, and the server needs the PUBLIC KEY", block.Type)
}
