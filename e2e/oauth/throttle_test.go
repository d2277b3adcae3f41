package oauth

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func credentials(name, password string) kit.JSON {
	return kit.JSON(fmt.Sprintf(`{"identity":"%s@example.com","password":%q}`, name, password))
}

// signIn takes the address that a proxy would name. Nothing is sent there.
func (s *site) signIn(t *testing.T, name, password, from string) kit.Response {
	t.Helper()
	return s.Do(t, http.MethodPost, routes+"sign-in", credentials(name, password), "X-Forwarded-For: "+from)
}

func visitor(i int) string { return fmt.Sprint("192.0.2.", i) }

func TestStrangersCannotTripTheStoresLock(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{postgres: pgtest.NewDatabase(t)})
	doors := []string{routes + "sign-in", "/api/admin/auth-with-password"}
	passedOn := func(n int, name func(int) string, from func(int) string) int {
		before := s.store.Writes()
		for _, response := range together(t, n, func(i int) *http.Request {
			return s.NewRequest(t, http.MethodPost, doors[i%2], credentials(name(i), "wrong"), "X-Forwarded-For: "+from(i))
		}) {
			if response.Status != http.StatusBadRequest {
				response.Want(t, http.StatusTooManyRequests, "use a token")
				kit.Equal(t, "Retry-After is missing", response.Header.Get("Retry-After") == "", false)
			}
		}
		return s.store.Writes() - before
	}
	anyone := func(i int) string { return fmt.Sprint("guess", i) }
	kit.Equal(t, "guesses at one account", passedOn(12, func(i int) string { return []string{"owner", "OWNER", " Owner"}[i%3] }, visitor), 4)
	kit.Equal(t, "guesses from one network", passedOn(12, anyone, func(i int) string { return fmt.Sprintf("%s, 2001:db8::%d", visitor(i), i) }), 8)
	s.signIn(t, "manager", "sandbox", visitor(99)).Want(t, http.StatusOK)
	kit.Equal(t, "further guesses from anywhere", passedOn(40, anyone, visitor), 12)

	// The store sees this test and the server at one address, and still lets the owner in.
	s.app(t).connect(t, s.store.SignIn(t, "owner"), "analyst").wantAlive(t)
}

// The engine forgets its count only after an hour with no failure, so a window that slides would let it fill.
func TestSlowGuessesAddUpUntilAQuietHour(t *testing.T) {
	t.Parallel()
	for name, step := range map[string]struct {
		identity func(int) string
		limit    int
	}{
		"one account": {func(int) string { return "owner" }, 4},
		"many":        {func(i int) string { return fmt.Sprint("guess", i) }, 24},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, siteConfig{})
			pass := func(by time.Duration) { s.age(t, "mcp_sign_ins", "tried_at", "true", by) }
			for i := range step.limit {
				s.signIn(t, step.identity(i), "wrong", visitor(i)).Want(t, http.StatusBadRequest, "wrong email or password")
				pass(55 * time.Minute)
			}
			s.signIn(t, "owner", "wrong", visitor(99)).Want(t, http.StatusTooManyRequests)
			pass(10 * time.Minute)
			s.signIn(t, "owner", "sandbox", visitor(99)).Want(t, http.StatusOK)
		})
	}
}

func TestSigningInForgivesOnesOwnSlips(t *testing.T) {
	t.Parallel()
	for name, postgres := range map[string]string{"SQLite": "", "PostgreSQL": pgtest.NewDatabase(t)} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, siteConfig{postgres: postgres})
			for round := range 2 {
				for range 3 {
					s.signIn(t, "owner", "wrong", visitor(round)).Want(t, http.StatusBadRequest)
				}
				s.signIn(t, "owner", "sandbox", visitor(round)).Want(t, http.StatusOK)
			}
			kit.Equal(t, "failures that count in all", s.age(t, "mcp_sign_ins", "tried_at", "true", 0), 6)
		})
	}
}
