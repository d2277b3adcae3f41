// Package sandbox is a practice store: a seeded shop on SQLite that answers
// GoCommerce's admin API. It is a stand-in for trying tools and for tests, not
// the engine, and it moves no money and ships nothing.
package sandbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"
)

const (
	version        = "1.2.0-sandbox"
	language       = "en"
	storeSlug      = "sandbox"
	defaultStoreID = "store_01JSANDB0X0000000000000000"
)

// Config says where a Store keeps its data and how it presents itself. The zero
// value is a fresh shop in memory.
type Config struct {
	// Path is the SQLite file, created and seeded on first use. Several
	// processes may open it at once. Empty keeps a fresh shop in memory.
	Path string
	// Token is the static admin token; it is not written to the file. Empty
	// uses a random one that is, and so is the same after a restart.
	Token string
	// MCPModule makes the store behave as one with the mcp module: "mcp" is
	// among the modules in its settings, and the rights agent.dispatch and
	// agent.read exist and are held by the owner.
	MCPModule bool
	// StoreID is the id that selects this store. Empty uses a fixed one.
	StoreID string
	// WithoutModules leaves out the modules reviews, contact, cart-recovery and translations:
	// their routes are 404 and their rights do not exist.
	WithoutModules bool
	// Currency is the shop's ISO 4217 code, and TimeZone its IANA zone. Both are
	// stored at seeding, and the amounts in minor units are the same in any
	// currency. Empty keeps what the file has; a new shop is in USD and UTC.
	// Naming others for an existing file is an error unless Reset is set.
	Currency string
	TimeZone string
	// Products and Orders are how many are seeded: from 100 to MaxProducts, and
	// from 500 to MaxOrders. They are kept as the currency is, and 0 is as empty.
	Products int
	Orders   int
	// Reset puts an existing file's shop back as it opens, as Store.Reset does.
	Reset bool
}

// Store is an open practice store. It is an http.Handler and is safe for
// concurrent use.
type Store struct {
	db             *database
	token          string
	id             string
	mcpModule      bool
	withoutModules bool
	signIns        throttle
}

// Open opens the store that cfg describes, seeding it if it is new. It refuses
// a file that holds anything but a sandbox. The caller must Close the store.
func Open(cfg Config) (*Store, error) {
	ctx := context.Background()
	s := &Store{id: cmp.Or(cfg.StoreID, defaultStoreID), mcpModule: cfg.MCPModule, withoutModules: cfg.WithoutModules}

	where, err := newLocale(cfg.Currency, cfg.TimeZone)
	asked := seeding{where, size{cfg.Products, cfg.Orders}}
	if err = errors.Join(err, asked.check()); err != nil {
		return nil, err
	}
	var generated string
	if cfg.Path == "" {
		generated = newStaticToken()
		if s.db, err = openMemory(ctx, asked.or(defaultSeeding)); err != nil {
			return nil, fmt.Errorf("open sandbox in memory: %w", err)
		}
	} else if s.db, generated, err = openFile(ctx, cfg.Path, asked, cfg.Reset); err != nil {
		return nil, fmt.Errorf("open sandbox %s: %w", cfg.Path, err)
	}
	s.token = cmp.Or(cfg.Token, generated)
	return s, nil
}

func newStaticToken() string { return "sandbox_" + rand.Text() }

// Token returns the static admin token, which holds every right.
func (s *Store) Token() string { return s.token }

// ID returns the store's id.
func (s *Store) ID() string { return s.id }

// NewSession signs in a new operator, with a user id of their own, who holds
// exactly these rights. A right the store does not have is an error.
func (s *Store) NewSession(rights ...string) (token string, err error) {
	return s.grant(rights, func(t *tx, held []string) string {
		id := t.nextID("user")
		who := superuser{
			ID: id, Email: fmt.Sprintf("operator%d@example.com", id), Role: customRole,
			Rights: held, CreatedAt: t.now, UpdatedAt: t.now,
		}
		return t.addSession(who)
	})
}

// NewKey makes a gck_ API key that holds exactly these rights. Like every key
// it has user id 0. A right the store does not have is an error.
func (s *Store) NewKey(rights ...string) (token string, err error) {
	return s.grant(rights, func(t *tx, held []string) string {
		secret := newKeySecret()
		who := superuser{Email: fmt.Sprintf("%ssandbox-%d", keyEmailPrefix, t.nextID("key")), Role: customRole, Rights: held}
		t.addCredential(secret, who, time.Time{})
		return secret
	})
}

func (s *Store) grant(rights []string, issue func(t *tx, held []string) string) (string, error) {
	held, err := s.checkRights(rights)
	if err != nil {
		return "", err
	}
	var token string
	err = s.db.write(context.Background(), func(t *tx) error {
		token = issue(t, held)
		return nil
	})
	if err != nil {
		return "", fmt.Errorf("issue sandbox credential: %w", err)
	}
	return token, nil
}

// Revoke ends a session or an API key; later requests with it get 401. Revoking
// a token the store does not know does nothing. The static token cannot be
// revoked.
func (s *Store) Revoke(token string) error {
	if token == s.token {
		return errors.New("the sandbox's static admin token cannot be revoked")
	}
	err := s.db.write(context.Background(), func(t *tx) error {
		t.removeCredential(token)
		return nil
	})
	if err != nil {
		return fmt.Errorf("revoke sandbox credential: %w", err)
	}
	return nil
}

// Reset puts back the seeded shop, dated from now, in one transaction. It keeps
// the static token, the currency, the time zone and the size, and ends every
// session and API key.
func (s *Store) Reset() error {
	if err := s.db.reset(context.Background(), seeding{}); err != nil {
		return fmt.Errorf("reset sandbox: %w", err)
	}
	s.signIns.clear()
	return nil
}

// Close releases the database. A shop in memory is lost.
func (s *Store) Close() error { return s.db.pool.Close() }
