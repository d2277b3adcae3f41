package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

// reloadOnHangup reloads the tools at each SIGHUP until stop is called.
func reloadOnHangup(srv *server.Server) (stop func()) {
	hangups, done := make(chan os.Signal, 1), make(chan struct{})
	signal.Notify(hangups, syscall.SIGHUP)
	go func() {
		defer close(done)
		for range hangups {
			_ = srv.Reload() // the server logs the outcome
		}
	}()
	return func() {
		signal.Stop(hangups)
		close(hangups)
		<-done
	}
}
