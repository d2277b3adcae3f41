package cli

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
)

// practiceProfile binds the key in the settings that the sandbox prints.
const practiceProfile = "manager"

// printsPracticeKey is false with tools of one's own, which that profile would hide.
func (a *app) printsPracticeKey(t *target) bool {
	return t.sandbox != nil && t.ToolsDir == "" && t.Tools == nil && len(t.GoTools) == 0 && t.Profile == ""
}

// practiceKey returns the same secret at every start, so that pasted settings keep
// working. Only its hash is stored, so it is derived from the sandbox's token.
// A key that has been revoked stays so, and the next in line takes its place.
func (a *app) practiceKey(ctx context.Context, t *target) (secret string, err error) {
	rows, err := a.visitTrail(ctx, t, false)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	book := auth.NewKeyring(rows)
	keys, err := book.Keys(ctx)
	for n := 1; err == nil; n++ {
		name := strings.TrimSuffix(fmt.Sprint("sandbox-", n), "-1")
		mac := hmac.New(sha256.New, []byte(t.AdminToken))
		mac.Write([]byte(name))
		secret = auth.KeyPrefix + base32.StdEncoding.EncodeToString(mac.Sum(nil)[:20])
		if !slices.ContainsFunc(keys, func(k auth.Key) bool { return k.Name == name }) {
			key := auth.Key{Name: name, Profile: practiceProfile, ExpiresAt: time.Now().AddDate(1, 0, 0).UTC()}
			return secret, book.AddKey(ctx, key, secret, audit.Actor{ID: auth.ShellUser().ID, Transport: "cli"})
		}
		var key *auth.Key
		if key, err = book.FindKey(ctx, secret); key != nil && key.Status() == "active" {
			return secret, nil
		}
	}
	return "", err
}
