package oauth

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// documented returns the files of examples/nginx: the server, the locations under a path, and the rule for an app.
func documented(t *testing.T) (server, underPath, inApp string) {
	t.Helper()
	read := func(name string) string {
		text, err := os.ReadFile("../../examples/nginx/" + name)
		kit.Check(t, err)
		return string(text)
	}
	return read("server.conf"), read("under-a-path.conf"), read("inside-an-app.conf")
}

var rootLocation = regexp.MustCompile(`(?s)location / \{.*?\}`)

// A proxied is a site behind nginx, with TLS.
type proxied struct {
	*site
	// certificate is its file, and keyHash names its key to Chromium.
	certificate, keyHash string
	address              string
}

func newProxied(t *testing.T, prefix string) proxied {
	t.Helper()
	dir, address := t.TempDir(), "127.0.0.1:"+kit.Port(t)
	p := proxied{newSite(t, siteConfig{public: "https://" + address + prefix}), filepath.Join(dir, "fullchain.pem"), writeCertificate(t, dir), address}
	p.home.Env = append(p.home.Env, "SSL_CERT_FILE="+p.certificate)
	return p
}

func behindNginx(t *testing.T, config, prefix string) proxied {
	t.Helper()
	p := newProxied(t, prefix)
	p.startNginx(t, config)
	return p
}

// startNginx changes only the name, the ports and the certificate's folder. It runs until t ends.
func (p proxied) startNginx(t *testing.T, config string) {
	t.Helper()
	program, err := exec.LookPath("nginx")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/nginx")
	}
	need(t, "nginx", err)
	dir, address := filepath.Dir(p.certificate), p.address
	upstream := p.replicas[0].URL
	config = strings.NewReplacer("listen 443", "listen "+address, "/etc/ssl/agents.example.com", dir, "agents.example.com", "127.0.0.1",
		"http://127.0.0.1:8081", upstream, "http://127.0.0.1:8080", upstream).Replace(config)
	kit.WriteFile(t, filepath.Join(dir, "nginx.conf"), `daemon off; master_process off; pid nginx.pid; events {}
		http { access_log off; client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
		`+config+"}")
	home := kit.NewHome(t)
	home.Program = program
	nginx := home.Start(t, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(20 * time.Millisecond) {
		if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address); err == nil {
			kit.Check(t, conn.Close())
			return
		}
	}
	t.Fatalf("nginx does not listen: %+v", nginx.Stop(t))
}

// writeCertificate takes the one that httptest has for 127.0.0.1.
func writeCertificate(t *testing.T, dir string) (keyHash string) {
	t.Helper()
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	kit.Check(t, err)
	kit.WriteFile(t, filepath.Join(dir, "privkey.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	kit.WriteFile(t, filepath.Join(dir, "fullchain.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	sum := sha256.Sum256(server.Certificate().RawSubjectPublicKeyInfo)
	return base64.StdEncoding.EncodeToString(sum[:])
}

func (p proxied) doctor(t *testing.T) kit.Exit {
	t.Helper()
	return p.home.Run(t, "doctor", "--public-url", p.URL)
}

func (p proxied) sdk(t *testing.T, major, path, redirect string) sdk {
	t.Helper()
	home := nodeHome(t)
	home.Env = append(home.Env, "NODE_EXTRA_CA_CERTS="+p.certificate)
	return startSDK(t, home, major, p.URL+path, redirect)
}

func TestTheDocumentedProxies(t *testing.T) {
	t.Parallel()
	server, underPath, inApp := documented(t)
	t.Run("under a path", func(t *testing.T) {
		p := behindNginx(t, rootLocation.ReplaceAllLiteralString(server, underPath), "/agents")
		p.doctor(t).Want(t, 0, "7 ok, 0 failed", p.URL+"/mcp")
		client := p.sdk(t, "1", "/mcp", callback)
		client.liveOut(t, p.site, p.consent(t, string(client.call(t, 1))).String())
	})
	t.Run("inside an app", func(t *testing.T) {
		// Like an app, this passes on nothing outside the module's own paths.
		const app = "location /x/mcp { proxy_pass http://127.0.0.1:8080; } location / { return 404; }\n"
		p := behindNginx(t, rootLocation.ReplaceAllLiteralString(server, app+inApp), "")
		p.doctor(t).Want(t, 0, "7 ok, 0 failed", p.URL+"/x/mcp")
		client := p.sdk(t, "2", "/x/mcp", callback)
		client.liveOut(t, p.site, p.consent(t, string(client.call(t, 1))).String())
	})
}

func TestTheDoctorNamesWhatAProxyHasBroken(t *testing.T) {
	t.Parallel()
	server, _, _ := documented(t)
	p := newProxied(t, "")
	for added, want := range map[string]string{
		`location = /mcp { return 301 /mcp/; } location = /x/mcp { return 404; }`:                `challenge: POST \S+ is redirected to`,
		`proxy_hide_header WWW-Authenticate;`:                                                    `challenge: .* without WWW-Authenticate`,
		`auth_basic "staff"; auth_basic_user_file none;`:                                         `challenge: .* another sign-in`,
		`proxy_set_header Authorization "";`:                                                     `bearer: the Authorization header does not reach`,
		`location /.well-known/ { return 404; }`:                                                 `resource: .* HTTP 404`,
		`location /.well-known/oauth-a { default_type text/html; return 200 "<html>"; }`:         `issuer: .* HTTP 200 with "<html>"`,
		`sub_filter_types application/json; sub_filter '"resource":"https' '"resource":"http';`:  `resource: the document describes "http:`,
		`sub_filter_types application/json; sub_filter '"issuer":"https' '"issuer":"http';`:      `issuer: the document has "http:`,
		`location /x/mcp/oauth/ { return 403; }`:                                                 `endpoints: POST \S+/register got HTTP 403`,
		`proxy_intercept_errors on; error_page 400 @sorry; location @sorry { return 200 "no"; }`: `endpoints: .* needs invalid_grant`,
		`set $args "";`: `consent: .*the link is incomplete`,
		`add_header Content-Security-Policy "default-src 'self'";`: `consent: .* Content-Security-Policy`,
		`add_header Access-Control-Allow-Origin * always;`:         `cors: .* exactly one`,
		`if ($request_method = OPTIONS) { return 405; }`:           `cors: .* HTTP 405`,
		`proxy_hide_header Access-Control-Expose-Headers;`:         `cors: .* could not read the WWW-Authenticate`,
	} {
		t.Run(want, func(t *testing.T) {
			p.startNginx(t, strings.Replace(server, "location / {", added+"\nlocation / {", 1))
			exit := p.doctor(t)
			exit.Want(t, 1, "To do: ")
			if !regexp.MustCompile(`(?m)^failed +` + want).MatchString(exit.Stdout) {
				t.Errorf("with %s the doctor says:\n%s", added, exit.Stdout)
			}
		})
	}
}

func TestTheDoctorNamesAServerThatIsSetUpWrongly(t *testing.T) {
	t.Parallel()
	server, _, _ := documented(t)
	p := behindNginx(t, server, "")
	p.mcpctl(t, "doctor", "--public-url", p.URL).Want(t, 0, "credential: ", "cors: ")
	kit.NewHome(t).Run(t, "doctor", "--public-url", p.URL).Want(t, 1, "certificate", "6 skipped")
	p.home.Run(t, "doctor", "--public-url", p.replicas[0].URL).Want(t, 1, "the 401 sends clients to", "this same --public-url")
	p.home.Run(t, "doctor", "--public-url", p.home.Serve(t).URL).Want(t, 1, "OAuth is off")
	p.home.Run(t, "doctor", "--public-url", p.URL+"/mcp").Want(t, 2, "without /mcp")
}
