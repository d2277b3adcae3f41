package sandbox

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"math"
	"slices"
	"strings"
	"time"
)

const (
	sessionLife = 14 * 24 * time.Hour
	// keyEmailPrefix and its name make what a key has for an email.
	keyEmailPrefix = "api key: "
)

type superuser struct {
	ID        int64     `json:"id"` // 0 for an API key
	Email     string    `json:"email"`
	Role      string    `json:"role"`
	Rights    []string  `json:"rights"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// credential is the session or API key a request came with.
type credential struct {
	superuser
	token string
}

func (c *credential) isSession() bool { return c != nil && c.ID != 0 }

func randomBytes(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.Read(b) // documented never to fail
	return b
}

func newKeySecret() string {
	return "gck_" + hex.EncodeToString(randomBytes(4)) + "_" + hex.EncodeToString(randomBytes(16))
}

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

func (t *tx) addSession(who superuser) string {
	token := base64.RawURLEncoding.EncodeToString(randomBytes(32))
	t.addCredential(token, who, t.now.Add(sessionLife))
	return token
}

// addCredential takes a zero expiry to mean never.
func (t *tx) addCredential(token string, who superuser, expires time.Time) {
	until := int64(math.MaxInt64)
	if !expires.IsZero() {
		until = expires.UnixMicro()
	}
	t.put(`INSERT INTO credentials VALUES (?, ?, ?, ?, ?)`, who, hashToken(token), who.ID, t.now.UnixMicro(), until)
}

func (t *tx) removeCredential(token string) {
	t.exec(`DELETE FROM credentials WHERE hash = ?`, hashToken(token))
}

// authorize sets c.caller and checks that it holds every one of rights.
func (c *call) authorize(rights []string) error {
	scheme, token, _ := strings.Cut(c.request.Header.Get("Authorization"), " ")
	token = strings.TrimSpace(token)
	if !strings.EqualFold(scheme, "Bearer") || token == "" {
		return errUnauthorized
	}
	if subtle.ConstantTimeCompare([]byte(token), []byte(c.store.token)) == 1 {
		return nil
	}
	who, found := document[superuser](c.tx,
		`SELECT doc FROM credentials WHERE hash = ? AND expires_at > ?`, hashToken(token), c.now.UnixMicro())
	if !found {
		return errUnauthorized
	}
	who.Rights = c.store.rightsOf(who)
	c.caller = &credential{who, token}
	return c.require(rights...)
}

// require checks that the caller holds every one of rights.
func (c *call) require(rights ...string) error {
	for _, right := range rights {
		if c.caller != nil && !slices.Contains(c.caller.Rights, right) {
			return forbidden("your role (%s) does not have the %s right", c.caller.Role, right)
		}
	}
	return nil
}
