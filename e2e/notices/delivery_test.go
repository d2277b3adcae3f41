package notices

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A chat takes one message a second. While it is silent, it answers nothing.
type chat struct {
	url string
	// stuck gets the context of each post that it leaves unanswered.
	stuck chan context.Context

	mu       sync.Mutex
	isSilent bool
	last     time.Time
	told     map[string]int
}

func newChat(t *testing.T, isSilent bool) *chat {
	t.Helper()
	c := &chat{isSilent: isSilent, stuck: make(chan context.Context, 100), told: map[string]int{}}
	receiver := httptest.NewServer(c)
	t.Cleanup(receiver.Close)
	c.url = receiver.URL + "/s3cret"
	return c
}

func (c *chat) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if !c.takes(w, kit.JSON(body)) {
		c.stuck <- r.Context()
		<-r.Context().Done()
	}
}

func (c *chat) takes(w http.ResponseWriter, body kit.JSON) (hasAnswered bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.isSilent:
		return false
	case time.Since(c.last) < time.Second:
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	default:
		c.last = time.Now()
		for _, approval := range body.Get("approvals").Items() {
			c.told[string(approval.Get("id"))]++
		}
	}
	return true
}

func (c *chat) wake() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isSilent = false
}

func (c *chat) timesTold(id string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.told[id]
}

func TestEveryHoldIsToldThoughItsSenderIsKilled(t *testing.T) {
	t.Parallel()
	inbox, room := startMailServer(t), newChat(t, true)
	store := kit.NewStore(t, kit.StoreConfig{MCPModule: true})
	home := store.Home(t)
	flags := []string{"--db", pgtest.NewDatabase(t), "--profile", "support", "--approval-webhook", room.url, "--smtp", inbox.url()}
	first := home.Serve(t, flags...)
	act(t, first.As(store.SignIn(t, "owner")), "notices/choose", `{"events":["held"]}`)

	// The first replica has the lease, and hangs in the chat. All calls end while the chat has answered nothing.
	ids := make([]string, 100)
	ids[0] = approvalIn(t, string(first.Call(t, "refund_order", refund(15000)).JSON))
	hanging := kit.Await(t, "the first post", room.stuck)
	kit.Equal(t, "the call outlasted its post", hanging.Err() != nil, false)
	second := home.Serve(t, flags...)
	var calls sync.WaitGroup
	for i := 1; i < len(ids); i++ {
		replica := []*kit.Server{first, second}[i%2]
		calls.Go(func() { ids[i] = approvalIn(t, string(replica.Call(t, "refund_order", refund(15000+i)).JSON)) })
	}
	calls.Wait()
	first.Kill(t)
	room.wake()

	for _, id := range ids {
		eventually(t, "the post of approval "+id, func() bool { return room.timesTold(id) > 0 })
		named := regexp.MustCompile("Approval " + id + " waits")
		eventually(t, "the letter of approval "+id, func() bool { return named.MatchString(fmt.Sprint(inbox.letters(t, "wait"))) })
	}
	// These come faster than the chat takes them.
	other := second.As(store.SignIn(t, "owner"))
	for i := range 3 {
		ids = append(ids, approvalIn(t, string(other.Call(t, "refund_order", refund(14000+i)).JSON)))
	}
	eventually(t, "the last post", func() bool { return room.timesTold(ids[len(ids)-1]) > 0 })
	for _, id := range ids {
		kit.Equal(t, "posts of approval "+id, room.timesTold(id), 1)
	}
}

func TestACommandsHoldIsToldByItselfOrByAServer(t *testing.T) {
	t.Parallel()
	room := newChat(t, false)
	home := kit.NewStore(t, kit.StoreConfig{MCPModule: true}).Home(t)
	hold := func(minor int, flags ...string) string {
		flags = append(flags, "--profile", "support", "refund_order", string(refund(minor)))
		return approvalIn(t, fmt.Sprint(home.Run(t, home.Args("call", flags...)...)))
	}
	kit.Equal(t, "posts by the command", room.timesTold(hold(15000, "--approval-webhook", room.url)), 1)
	server := home.Serve(t, "--approval-webhook", room.url)
	id := hold(15001)
	eventually(t, "the server's post", func() bool { return room.timesTold(id) == 1 })
	kit.Equal(t, "the console is given the URL", strings.Contains(string(server.Data(t, api+"notices")), "s3cret"), false)
}
