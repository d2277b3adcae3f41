//go:build linux

package faults

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestSQLiteIsFull(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.surviveOutage(t, func(server *kit.Server) func() {
		log, err := os.Stat(filepath.Join(r.home.Data, db.FileName+"-wal"))
		kit.Check(t, err)
		// First the room ends inside a page, which tears a commit. Then there is
		// none, or a smaller commit could still fit.
		lift := server.LimitFileSize(t, log.Size()+1000)
		server.AwaitLog(t, "level=ERROR")
		server.LimitFileSize(t, 0)
		return lift
	})
}
