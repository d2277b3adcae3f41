package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/version"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

func (a *app) serveCommand() *cobra.Command {
	var address, certFile, keyFile, metricsAddress string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve MCP over HTTP",
		Long: "Serve MCP over HTTP at /mcp and /api/admin/x/mcp.\n\n" +
			"Each client sends an agent key or a store credential, and has its rights.\n" +
			"SIGHUP reloads the tools. SIGINT and SIGTERM let running calls finish.",
		Example: a.examples("serve --sandbox", "serve --store https://shop.example.com --tools ./tools.d"),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if metricsAddress != "" {
				url, stop, startErr := a.serveMetrics(cmd.Context(), metricsAddress)
				if startErr != nil {
					return startErr
				}
				defer func() { err = errors.Join(err, stop()) }()
				a.printf("Metrics  %s\n", url)
			}
			return a.withServer(cmd.Context(), slog.LevelInfo, func(srv *server.Server, t *target) error {
				defer reloadOnHangup(srv)()
				l, base, err := listenForClients(cmd.Context(), address, certFile, keyFile, t.Logger)
				if err != nil {
					return err
				}
				if err := a.printBanner(cmd, srv, t, base); err != nil {
					return errors.Join(err, l.Close())
				}
				httpServer := newHTTPServer(withSandbox(srv, t), t.Logger)
				httpServer.RegisterOnShutdown(srv.EndStreams)
				t.Logger.Info("serving", "url", base+"/mcp", "version", version.Current(), "store", describeStore(t), "trail", describeTrail(t))
				defer t.Logger.Info("stopped")
				return serveUntil(cmd.Context(), httpServer, l)
			})
		},
	}
	a.serverFlags(cmd)
	set := cmd.Flags()
	set.StringVar(&address, "listen", "127.0.0.1:8081", "the `address` to listen on")
	set.StringVar(&metricsAddress, "metrics-listen", "", "serve Prometheus metrics at /metrics on this `address`, without authentication")
	set.StringVar(&certFile, "tls-cert", "", "serve HTTPS with this certificate `file` (PEM)")
	set.StringVar(&keyFile, "tls-key", "", "the certificate's private key `file`")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	set.BoolVar(&a.flags.reset, "reset", false, "put the sandbox's shop back as it was first")
	set.StringSliceVar(&a.flags.AllowedHosts, "allowed-host", nil, "accept this Host `name` from a reverse proxy; repeatable")
	set.StringSliceVar(&a.flags.AllowedOrigins, "allowed-origin", nil, "accept pages of this `origin`; repeatable")
	return cmd
}

// withSandbox also serves the practice store's admin API, for signing in and looking around.
func withSandbox(srv *server.Server, t *target) http.Handler {
	if t.sandbox == nil {
		return srv
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if path := r.URL.Path; path == "/doc" || (strings.HasPrefix(path, "/api/admin/") && !strings.HasPrefix(path, "/api/admin/x/mcp")) {
			t.sandbox.ServeHTTP(w, r)
		} else {
			srv.ServeHTTP(w, r)
		}
	})
}

func (a *app) stdioCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stdio",
		Short: "Serve MCP over standard input and output",
		Long: "Serve MCP over standard input and output, for a client that starts the server itself.\n\n" +
			"Calls have the rights of $" + envToken + ". The log goes to standard error.",
		Example: a.examples("stdio --sandbox", "stdio --store https://shop.example.com --tools /etc/shop/tools.d"),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withServer(cmd.Context(), slog.LevelInfo, func(srv *server.Server, t *target) error {
				defer reloadOnHangup(srv)()
				t.Logger.Info("serving on stdio", "store", describeStore(t), "tools", describeTools(srv, t))
				return srv.ServeStdio(cmd.Context(), a.Stdin, a.Stdout)
			})
		},
	}
	a.serverFlags(cmd)
	return cmd
}

func (a *app) sandboxCommand() *cobra.Command {
	var address string
	var mcpModule bool
	cmd := &cobra.Command{
		Use:   "sandbox",
		Short: "Serve the practice store alone",
		Long: "Serve the practice store's admin API, to stand in for a GoCommerce store.\n\n" +
			"Its admin token is $" + envToken + " if that is set, and else one it makes and prints.",
		Example: a.examples("sandbox --listen 127.0.0.1:8080", "sandbox --reset --currency JPY --timezone Asia/Tokyo"),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := a.sandboxDir()
			if err != nil {
				return err
			}
			shop, err := a.openSandbox(dir, mcpModule)
			if err != nil {
				return err
			}
			defer shop.Close()
			l, err := listen(cmd.Context(), address, "--listen")
			if err != nil {
				return err
			}
			a.printf("Sandbox  %s (a practice store, not GoCommerce)\nData     %s\nToken    %s\nSign-in  %s\n",
				baseURL("http", l), dir, a.shownToken(shop.Token()), sandboxSignIn)
			return serveUntil(cmd.Context(), newHTTPServer(shop, slog.New(slog.NewTextHandler(a.Stderr, nil))), l)
		},
	}
	set := cmd.Flags()
	set.StringVar(&address, "listen", "127.0.0.1:8080", "the `address` to listen on")
	set.StringVar(&a.flags.data, "data", "", "keep the shop under this `folder` (default: your data folder)")
	set.BoolVar(&a.flags.reset, "reset", false, "put the shop back as it was first")
	a.localeFlags(cmd)
	set.IntVar(&a.flags.products, "products", 0, fmt.Sprintf("seed this `number` of products, from 100 (the default) to %d", sandbox.MaxProducts))
	set.IntVar(&a.flags.orders, "orders", 0, fmt.Sprintf("seed this `number` of orders, from 500 (the default) to %d", sandbox.MaxOrders))
	set.BoolVar(&mcpModule, "mcp-module", false, "act as a store that has the rights agent.dispatch and agent.read")
	return cmd
}
