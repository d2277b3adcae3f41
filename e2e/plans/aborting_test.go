package plans

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const hungUp = "a client hung up during a write"

func TestTheTypeScriptSDKsAbortStopsAPlanFromAnyReplica(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("../node/node_modules"); err != nil && os.Getenv("REQUIRE_TEST_TOOLS") == "" {
		t.Skip("the SDK is not installed; run npm ci in e2e/node")
	}
	onEachDatabase(t, func(t *testing.T, s *shop) {
		key, variants := s.newKey(t, "bot", "manager"), s.variants(t, planSize)
		server, replica := s.home.Serve(t), s.home.Serve(t)
		awaitStall, release := s.stallAfter(t, 3)
		plan := jsonf(`{"url":%q,"replica":%q,"token":%q,"call":{"name":"reprice","arguments":%s}}`,
			server.URL+"/mcp", replica.URL+"/mcp", key, reprice(t, variants, 10))
		client := exec.CommandContext(t.Context(), "node", "../node/aborting-client.mjs", string(plan))
		client.Stderr = t.Output()
		in, err := client.StdinPipe()
		kit.Check(t, err)
		out, err := client.StdoutPipe()
		kit.Check(t, err)
		kit.Check(t, client.Start())
		awaitStall()
		_, err = io.WriteString(in, "abort\n")
		kit.Check(t, err)
		status, err := bufio.NewReader(out).ReadString('\n')
		kit.Check(t, err)
		kit.Equal(t, "the answer to the cancellation", status, "202\n")
		server.AwaitLog(t, hungUp)
		release()
		eventually(t, "the plan to stop", func() bool { return len(server.Trail(t, "outcome=pending").Items()) == 0 })
		server.Trail(t, "outcome=partial").Want(t, `[{"reason":"cancelled"}]`)
		kit.Check(t, in.Close())
		kit.Check(t, client.Wait())

		replica.As(key).Call(t, "reprice", reprice(t, variants, 10)).OK(t)
		s.wantMoved(t, variants, 10)
		s.wantEachWritten(t, planSize, 1)
	})
}

func TestACancellationStopsOnlyTheRunningRequestOfItsCredential(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		owner, variants := s.home.Serve(t, "--toolsets", "bulk").As(s.SignIn(t, "owner")), s.variants(t, planSize)
		cancel := func(c kit.Client, id string) {
			c.Post(t, jsonf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%s}}`, id)).Want(t, http.StatusAccepted)
		}
		cancel(owner, "1")
		awaitStall, release := s.stallAfter(t, 3)
		answer := beginCall(t, owner, "reprice", reprice(t, variants, 10))
		awaitStall()
		cancel(owner.As(s.Admin.Token), "1")
		cancel(owner.As(s.SignIn(t, "owner")), "1")
		for _, id := range []string{"2", `"1"`, "null", "{}"} {
			cancel(owner, id)
		}
		// The server looks for cancellations several times meanwhile.
		time.Sleep(time.Second)
		release()
		answer().OK(t)
		s.wantMoved(t, variants, 10)
	})
}
