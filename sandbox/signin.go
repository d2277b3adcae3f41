package sandbox

import (
	"cmp"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"
)

// password is that of every seeded operator. It is published, so not hashed.
const password = "sandbox"

type sessionReply struct {
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expires_at"`
	Record    superuser `json:"record"`
}

func authState(*call) (reply, error) {
	return record(map[string]bool{"installed": true, "token_auth": true, "password_reset": false}), nil
}

func signIn(c *call) (reply, error) {
	var in struct {
		Identity string `json:"identity"`
		Email    string `json:"email"`
		Password string `json:"password"`
	}
	c.decode(&in)
	from := attempt{identity: fold(cmp.Or(in.Identity, in.Email)), address: c.request.RemoteAddr}
	if host, _, err := net.SplitHostPort(from.address); err == nil {
		from.address = host
	}
	if c.store.signIns.blocked(from, c.now) {
		return reply{}, &apiError{http.StatusTooManyRequests, "too_many_attempts", "too many failed sign-ins; try again later"}
	}
	who, found := document[superuser](c.tx, `SELECT doc FROM users WHERE email = ?`, from.identity)
	if c.err != nil { // the throttle is not undone with the transaction
		return reply{}, c.err
	}
	if !found || in.Password != password {
		c.store.signIns.failed(from, c.now)
		return reply{}, &apiError{http.StatusBadRequest, "invalid_credentials", "wrong email or password"}
	}
	c.store.signIns.succeeded(from)
	token := c.addSession(who)
	who.Rights = c.store.rightsOf(who)
	return record(sessionReply{token, c.now.Add(sessionLife), who}), nil
}

func refreshSession(c *call) (reply, error) {
	if !c.caller.isSession() {
		return reply{}, &apiError{http.StatusBadRequest, "not_a_session", "only a session can be refreshed"}
	}
	expires := c.now.Add(sessionLife)
	c.exec(`UPDATE credentials SET expires_at = ? WHERE hash = ?`, expires.UnixMicro(), hashToken(c.caller.token))
	return record(sessionReply{c.caller.token, expires, c.caller.superuser}), nil
}

func signOut(c *call) (reply, error) {
	if c.caller.isSession() {
		c.removeCredential(c.caller.token)
	}
	return noContent, nil
}

func whoAmI(c *call) (reply, error) {
	if c.caller == nil {
		return reply{}, forbidden("an admin token has no operator account; sign in to see one")
	}
	me := struct {
		Superuser     superuser  `json:"superuser"`
		Sessions      int        `json:"sessions"`
		NewestSession *time.Time `json:"newest_session"`
		HasPassword   bool       `json:"has_password"`
	}{Superuser: c.caller.superuser, HasPassword: c.caller.Role != customRole}
	started := column[int64](c.tx, `SELECT created_at FROM credentials WHERE user_id = ? AND expires_at > ?`, c.caller.ID, c.now.UnixMicro())
	if c.caller.isSession() && len(started) > 0 {
		me.Sessions, me.NewestSession = len(started), new(time.UnixMicro(slices.Max(started)).UTC())
	}
	return record(me), nil
}

// fold is the form in which text is compared when case does not matter.
func fold(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
