// Command upstream uses only what GoCommerce's own mcp module exports. It never
// closes the app, so whatever reaches the trail is ServeStdio's doing.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"strings"
	"syscall"
	"time"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp"
)

func main() {
	m := mcp.New(mcp.Config{ServerName: "example-store", ReadOnly: false, Tools: []mcp.Tool{{
		Name:        "terminate",
		Description: "Send this process SIGTERM, and answer a little later.",
		InputSchema: map[string]any{"type": "object"},
		Mutates:     true,
		Rights:      []gocommerce.Right{"store.operate"},
		Call: func(ctx context.Context, _ json.RawMessage) (any, error) {
			if err := syscall.Kill(os.Getpid(), syscall.SIGTERM); err != nil {
				return nil, err
			}
			time.Sleep(200 * time.Millisecond)
			return map[string]bool{"finished": true}, ctx.Err()
		},
	}}})
	app, err := gocommerce.New(gocommerce.Config{
		DBURL: os.Getenv("DATABASE_URL"), DefaultStore: os.Getenv("DEFAULT_STORE"),
		AdminTokens: strings.Fields(os.Getenv("GOCOMMERCE_ADMIN_TOKEN")), Dev: true,
	}, m)
	if err == nil {
		err = mcp.ServeStdio(app, m)
	}
	if err != nil {
		log.Fatal(err)
	}
}
