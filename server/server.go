// Package server embeds the MCP server in a Go program.
//
// New checks the tools and opens the trail. The Server is then an http.Handler,
// and can also serve stdio or be called directly. Every way leads through the
// same checks and onto the same trail.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/oauth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/version"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Server serves one store's tools. It is safe for concurrent use.
type Server struct {
	cfg        Config
	log        *slog.Logger
	store      *store.Client
	trail      *audit.Trail
	admin      *admin.Admin
	dispatcher *dispatcher.Dispatcher
	adapter    *protocol.Adapter
	auth       *auth.Authenticator
	oauth      *oauth.Server // nil without a public URL
	routes     http.Handler
	close      func() error

	stopAnnouncing func()
	reloading      sync.Mutex
	tried          atomic.Pointer[registry.Fingerprint]
	stopWatching   context.CancelFunc
	watching       sync.WaitGroup

	metrics   *metrics
	readiness readiness
	outageLog rate.Sometimes

	requests, largeMessages, streams *places
	known                            *knownTokens
	streamsOpen                      context.Context
	endStreams                       context.CancelFunc
}

// New checks every tool and opens the trail. Its error lists all that is wrong
// with the tool files. It does not contact the store, which may start later.
// ctx covers only the start; Close releases the server.
func New(ctx context.Context, cfg Config) (*Server, error) {
	if err := cfg.check(); err != nil {
		return nil, err
	}
	if cfg.PublicURL != "" {
		var err error
		if cfg.PublicURL, err = oauth.CleanURL(cfg.PublicURL); err != nil {
			return nil, err
		}
	}
	s := &Server{cfg: cfg, log: cmp.Or(cfg.Logger, slog.Default()), outageLog: rate.Sometimes{Interval: outageLogEvery}}
	var err error
	if s.store, err = store.New(store.Config{URL: cfg.StoreURL, Handler: cfg.StoreHandler, StoreID: cfg.StoreID, PanelURL: cfg.PanelURL, Transport: cfg.StoreTransport, Logger: s.log}); err != nil {
		return nil, err
	}
	if s.store.InClear() {
		s.log.Warn("tokens will cross the network to the store in clear; use an https:// URL", "store", s.store.URL())
	}
	s.tried.Store(new(s.fingerprint()))
	tools, err := s.loadTools()
	if err != nil {
		return nil, err
	}
	s.trail, err = audit.OpenWith(ctx, audit.Settings{
		Options: db.Options{
			App: cfg.Engine.app(), URL: cfg.DatabaseURL, Dir: cmp.Or(cfg.DataDir, "gocommerce-mcp-data"),
			Store: db.Store{URL: s.store.URL(), ID: cfg.StoreID}, Rebind: cfg.Rebind, Logger: s.log,
		},
		KeepReads: max(0, cmp.Or(cfg.KeepReads, DefaultKeepReads)),
		KeepUndo:  max(0, cmp.Or(cfg.KeepUndo, DefaultKeepUndo)),
	})
	if err != nil {
		return nil, err
	}
	if s.metrics, err = newMetrics(cfg.MeterProvider, s.trail); err != nil {
		return nil, errors.Join(err, s.trail.Close())
	}
	if err := s.start(ctx, tools); err != nil {
		return nil, errors.Join(err, s.metrics.close(), s.trail.Close())
	}
	return s, nil
}

// start wires the parts together.
func (s *Server) start(ctx context.Context, tools *registry.Set) (err error) {
	cfg := s.cfg
	s.admin = admin.New(s.trail)
	s.auth = &auth.Authenticator{
		Store: s.store, Keyring: s.admin.Keyring, AdminToken: cfg.AdminToken, Pinned: cfg.StoreID != "" || cfg.Engine != nil, StoreOf: cfg.Engine.store,
		DispatchRight: cfg.DispatchRight, AuditRight: cfg.AuditRight, TrailDown: s.trailDown, Issuer: cfg.PublicURL,
	}
	s.admin.Notices, s.oauth = s.newSender(), s.newOAuth()
	s.dispatcher, err = dispatcher.New(ctx, tools, dispatcher.Config{
		Trail: s.trail, ReadOnly: cfg.ReadOnly, IgnoreArguments: cfg.IgnoreArguments, Logger: s.log,
		Profile: cfg.Profile, Rights: cfg.Rights, Rate: cmp.Or(cfg.Rate, DefaultRate), OnHold: s.onHold,
		AsServer: func(ctx context.Context) (context.Context, bool) {
			return store.WithToken(ctx, cfg.AdminToken), cfg.AdminToken != ""
		},
		MaxResult: cfg.MaxResult, ApprovalLink: s.approvalLink, MeterProvider: cfg.MeterProvider, TracerProvider: cfg.TracerProvider,
	})
	if err != nil {
		return err
	}
	s.admin.Auth, s.admin.Dispatcher = s.auth, s.dispatcher
	s.admin.Tools = func(context.Context) *registry.Set { return s.offered() }
	s.adapter = protocol.New(s.dispatcher, protocol.Config{
		Name: cfg.Name, Version: version.Current(), Reloads: cfg.reloads(),
		Cancellations: &protocol.Cancellations{DB: s.trail.DB()}, Logger: s.log,
	})
	s.stopAnnouncing = s.adapter.Announce()
	s.requests, s.largeMessages, s.streams = newPlaces(maxRequests), newPlaces(maxLargeMessages), newPlaces(maxStreams)
	s.known = newKnownTokens()
	s.admin.Notices.Start()
	s.routes, s.close = s.newRoutes(), sync.OnceValue(s.release)
	s.streamsOpen, s.endStreams = context.WithCancel(context.Background())
	watching, stop := context.WithCancel(context.Background())
	s.stopWatching = stop
	if cfg.Watch && cfg.ToolsDir != "" {
		s.watching.Go(func() { s.watch(watching) })
	}
	return nil
}

var storeID = regexp.MustCompile(`^store_\w+$`)

var errKeyAsBootstrap = errors.New("the admin token must be the store's, not an agent key; give that as MCPCTL_KEY (in a Go program, Config.Key)")

func (cfg Config) check() error {
	switch e := cfg.Engine; {
	case cfg.Tools != nil && cfg.ToolsDir != "":
		return errors.New("set Tools or ToolsDir, not both")
	case cfg.StoreID != "" && !storeID.MatchString(cfg.StoreID):
		return errors.New("the store's id starts with \"store_\"; a slug or a domain can change, so it will not do")
	case e != nil && (e.DB == nil || e.StoreFrom == nil || e.WithStore == nil || e.Caller == nil):
		return errors.New("an Engine needs DB, StoreFrom, WithStore and Caller")
	case auth.IsOurs(cfg.AdminToken):
		return errKeyAsBootstrap
	}
	_, err := cfg.channels()
	return errors.Join(checkOrigins(cfg.AllowedOrigins), err)
}

type badTools struct{ findings registry.Findings }

func (e *badTools) Error() string { return e.findings.Err().Error() }

func (s *Server) loadTools() (*registry.Set, error) {
	tools, findings := registry.Options{
		Files: s.cfg.Tools, Dir: s.cfg.ToolsDir, Services: s.cfg.Services, GoTools: s.cfg.GoTools,
		Toolsets: s.cfg.Toolsets, Disable: s.cfg.Disable,
	}.Load(s.store)
	if tools == nil {
		return nil, &badTools{findings}
	}
	for _, f := range findings {
		if f.Warning {
			s.log.Warn(f.Message, "file", f.File, "line", f.Line, "column", f.Column)
		}
	}
	return tools, nil
}

// offered returns the tools that only the server's own settings hold back.
func (s *Server) offered() *registry.Set {
	anyone := service.WithCaller(context.Background(), service.Caller{ID: "anyone", AllRights: true})
	return s.dispatcher.Tools(anyone)
}

// Registry returns the tools and profiles as they were last loaded.
func (s *Server) Registry() *registry.Set { return s.dispatcher.Registry() }

// Tools returns the names of the tools that a caller with every right sees.
func (s *Server) Tools() []string { return s.offered().Names() }

// ToolsetsOff returns the toolsets that were checked but are not served.
func (s *Server) ToolsetsOff() []string { return slices.Clone(s.offered().Off()) }

// Close waits for the running calls, refuses later ones and closes the trail.
func (s *Server) Close() error { return s.close() }

func (s *Server) release() error {
	s.stopWatching()
	s.watching.Wait()
	s.stopAnnouncing()
	s.endStreams()
	s.dispatcher.Close()
	s.admin.Notices.Close()
	s.store.Close()
	return errors.Join(s.metrics.close(), s.trail.Close())
}
