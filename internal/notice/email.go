package notice

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"
)

// A Mailer sends plain text to one address. The subject is one line.
type Mailer func(ctx context.Context, to, subject, text string) error

func (send Mailer) message(ctx context.Context, to string, m message) error {
	paragraphs := []string{m.headline()}
	if text := m.text(); text != "" {
		paragraphs = append(paragraphs, text)
	}
	if link := m.link(); link != "" {
		paragraphs = append(paragraphs, m.linkTitle()+": "+link)
	}
	paragraphs = append(paragraphs, "You can change what you are told under Notices, in the agent console.\n")
	return send(ctx, to, strings.TrimSuffix(m.subject(), "."), strings.Join(paragraphs, "\n\n"))
}

// An smtpServer is where mail is handed in.
type smtpServer struct {
	host, from string
	port       int
	user       *url.Userinfo
	// isTLS says that the connection starts with TLS, and inClear that it never has any.
	isTLS, inClear bool
}

// NewSMTP returns nil if there is no address. Its errors never quote the address, which may hold a password.
func NewSMTP(address string) (Mailer, error) {
	if address == "" {
		return nil, nil
	}
	server, err := parseSMTP(address)
	if err != nil {
		return nil, err
	}
	return server.send, nil
}

var errSMTPURL = errors.New("the mail server's URL must be like smtp://USER:PASSWORD@HOST:587?from=ADDRESS, or start with smtps://; percent-encode the password")

func parseSMTP(address string) (s smtpServer, err error) {
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "smtp" && u.Scheme != "smtps") || u.Hostname() == "" {
		return s, errSMTPURL
	}
	s = smtpServer{host: u.Hostname(), user: u.User, from: cmp.Or(u.Query().Get("from"), u.User.Username()), isTLS: u.Scheme == "smtps", port: 587}
	if s.isTLS {
		s.port = 465
	}
	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil || port == 0 {
			return s, errSMTPURL
		}
		s.port = int(port)
	}
	s.inClear = !s.isTLS && (isLoopback(s.host) || u.Query().Get("tls") == "off")
	if s.inClear && s.user != nil && !isLoopback(s.host) {
		return s, errors.New("the mail server's password would cross the network in clear; leave out tls=off")
	}
	if mail.NewMsg().From(s.from) != nil {
		return s, errors.New("the mail server's URL must name the sender, as in ?from=agents@shop.example")
	}
	return s, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && ip.IsLoopback())
}

func (s smtpServer) letter(to, subject, text string) (*mail.Msg, error) {
	m := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if errors.Join(m.From(s.from), m.To(to)) != nil {
		return nil, errors.New("the address cannot be used")
	}
	m.Subject(subject)
	m.SetGenHeader("Auto-Submitted", "auto-generated")
	m.SetBodyString(mail.TypeTextPlain, text)
	return m, nil
}

func (s smtpServer) send(ctx context.Context, to, subject, text string) error {
	m, err := s.letter(to, subject, text)
	if err != nil {
		return err
	}
	client, err := mail.NewClient(s.host, s.options(ctx)...)
	if err != nil {
		return err
	}
	// A server that has taken the mail may still fail to say goodbye.
	if err := client.DialAndSendWithContext(ctx, m); err != nil && !m.IsDelivered() {
		return err
	}
	return nil
}

func (s smtpServer) options(ctx context.Context) []mail.Option {
	policy, method := mail.TLSMandatory, mail.SMTPAuthAutoDiscover
	switch {
	case s.isTLS:
		// The dialer has done that, and PLAIN checks for it.
		policy, method = mail.NoTLS, mail.SMTPAuthPlain
	case s.inClear:
		policy, method = mail.NoTLS, mail.SMTPAuthPlainNoEnc
	}
	dial := func(_ context.Context, network, address string) (net.Conn, error) {
		return s.dial(ctx, network, address)
	}
	options := []mail.Option{mail.WithPort(s.port), mail.WithTLSPolicy(policy), mail.WithDialContextFunc(dial)}
	if s.user != nil {
		password, _ := s.user.Password()
		options = append(options, mail.WithSMTPAuth(method), mail.WithUsername(s.user.Username()), mail.WithPassword(password))
	}
	return options
}

// dial ends the whole conversation with ctx, so that it cannot outlast a lease.
func (s smtpServer) dial(ctx context.Context, network, address string) (net.Conn, error) {
	dial := new(net.Dialer).DialContext
	if s.isTLS {
		dial = new(tls.Dialer).DialContext
	}
	conn, err := dial(ctx, network, address)
	if err == nil {
		context.AfterFunc(ctx, func() { _ = conn.Close() })
	}
	return conn, err
}
