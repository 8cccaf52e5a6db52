package secret

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"fmt"
	"io"
	"math/rand/v2"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func generated(random *rand.Rand, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphanumeric[random.IntN(len(alphanumeric))]
	}
	return string(text)
}

func masked(path, text string) string {
	result := []byte(text)
	Mask(path, result)
	return string(result)
}

// samples are paths and texts. What stands in «» is to be masked and nothing else, and a number there stands for so
// many random characters.
var samples = [][2]string{
	{"client.py", `Client("ghp_«36»", "sk_live_«24»", 'sk-«48»', "AIza«35»", "xoxb-«40»")`},
	{"notes.md", "Use glpat-«20» or https://hooks.slack.com/services/«44».\n\nAPI key: see below\n\nexport API_TOKEN=«32»"},
	{"bot.js", "new Bot('123456789:AA«33»')\nconst jwt = 'eyJhbGciOiJIUzI1NiJ9.«eyJzdWIiOiJ4In0.Zk3Jq8Lw0Xv7Tn2Bq5Hy9Rc1»'"},
	{".mcp.json", `{"env": {"SERVICE_TOKEN": "«32»", "HOME": "/home/a"}, "headers": {"Authorization": "Bearer «40»"}}`},
	{".mcp.json", `{"args": ["--api-key", "«32»", "--token=«32»", "postgresql://app:«Tr0ub4dor»@db/app"]}`},
	{"appsettings.json", `{"Db": "Server=x;User Id=sa;Password=«20»;Encrypt=true", "Blob": "AccountName=a;AccountKey=«86»;"}`},
	{"Db.cs", `a = "Password=«x7&Kq.2<mZ»;User=sa"; b = "Server=x;Password=" + password1 + ";"; c = $"Server=x;Password={p1};";`},
	{"Db.cs", `var c = new SqlConnection("Server=x;Pwd=«Summer2024!»;");`},
	{"web.config", "<add key=\"SmtpPassword\" value=\"«12»\"/>\n<add connectionString=\"Data Source=x;Password=«12»\" />"},
	{"settings.xml", "<server><id>a</id><password>«12»</password></server>\n<property name=\"db.password\">«12»</property>"},
	{"Info.plist", "<key>ApiKey</key>\n\t<string>«32»</string>"},
	{"res/values/strings.xml", `<string name="maps_api_key">«32»</string><string name="password">Kennwort</string>`},
	{"application.properties", "spring.datasource.password=«correcthorse»\nstripe.key=«32»\nserver.port=8080"},
	{"profiles.ini", "# work\r\n[prod]\r\naws_secret_access_key = «40»\r\nregion = eu-west-1\r\n"},
	{"compose.yml", "environment:\n  POSTGRES_PASSWORD: «hunter2» # db\n  - MYSQL_ROOT_PASSWORD=«p4$$W(rd&x;9»\n  - \"JWT_SECRET=«16»\""},
	{"compose.yml", "A: ${DB_PASSWORD:-«Winter2023»}\ncommand: redis-server --requirepass «16»\nURL: redis://:«16»@cache:6379"},
	{"pod.yaml", "env:\n- name: DB_PASSWORD\n  value: \"«14»\"\n- name: HOST\n  value: db1.internal\napi_key: >-\n  «40»\n  «12»\nnext: 1"},
	{"kube.yaml", "users:\n- name: u\n  user:\n    token: «60»\n    client-key-data: «80»"},
	{"s.yaml", "data:\n  a: keepThis1\n---\napiVersion: v1\ndata:\n  dsn: «24»\n  b: \"«YWRtaW4=»\"\nkind: Secret\n---\ndata:\n  a: keepThis1\n"},
	{"s.yaml", "items:\n- kind: ConfigMap\n  data:\n    a: keepThis1\n- kind: Secret\n  stringData:\n    a: «24»\n- data:\n    a: keepThis1\n"},
	{"s.json", "{\n  \"kind\": \"Secret\",\n  \"data\": {\n    \"a\": \"«24»\"\n  }\n}"},
	{"ci.npmrc.txt", "//registry.example.org/:_authToken=«36»\n_auth=«24»"},
	{"main.tf", "password = \"«12»\"\nvariable \"db_password\" {\n  type = string\n  default = \"«12»\"\n}\npassword = var.db_password2"},
	{"config.toml", "[db]\npassword = '«correcthorse»'\nurl = \"mongodb+srv://app:«p@ssW0rd9x»@cluster.example.net/a?x=1\""},
	{"Dockerfile", "ENV DB_PASSWORD «12»\nARG NPM_TOKEN=«32»\nRUN curl -u deploy:«12» https://«40»@example.org/a.git"},
	{"deploy.sh", "export PGPASSWORD='«12»'\nmysql -u root -p«12» app\ncurl 'https://example.org/?api_key=«32»&page=2'"},
	{"redis.conf", "requirepass «16»\n# masterauth <master-password>"},
	{"init.sql", "CREATE USER a WITH PASSWORD '«12»';\nCREATE USER b IDENTIFIED BY '«12»';"},
	{"wp-config.php", "define( 'DB_PASSWORD', '«12»' );\n$config['password'] = '«12»';\n'secret' => '«32»',"},
	{"settings.py", "SECRET_KEY = '«django-insecure-k#9(x!2v@q_7^m$z&w0=p+4j%r8)t1y*b5»'"},
	{"settings.py", "API_KEY: str = \"«32»\"\nPASSWORD = os.getenv(\"DB_PASSWORD\", \"«12»\")\nTOKEN = (\n    \"«40»\"\n)"},
	{"db.go", "dsn := \"app:«12»@tcp(db:3306)/app\"\npassword := `«12»`\nconst other = \"host=db password=«12» dbname=app\""},
	{"Db.java", `source.setPassword("«12»"); url = "jdbc:oracle:thin:scott/«12»@db:1521"; json = "{\"password\":\"«12»\"}";`},
	{"config.ts", "const secret = process.env.JWT_SECRET || '«24»';\nconst apiKey: string =\n  '«32»';"},
	{"a.ipynb", "os.environ[\"SERVICE_API_KEY\"] = \"«32»\"\n%env SERVICE_TOKEN=«32»"},
	{"a.yml", "db:\n  pass: «Welcome1»\n  password: «84739201»\n  admin_password: '«Tiger!Lily»'\n  secret: «32»\nkey: «40»"},
	{"a.yml", "auth: {user: a, password: «12»}\npasswords:\n  - «14»\napi_keys: [\"«32»\"]\nAPI_KEY_OPENAI: «32»"},
	{"a.yml", "passphrase: \"«correct horse battery 9»\"\nDB_PASSWORD: \"«my dog has 4 legs»\"\nsentry: https://«32»@o1.example.io/2"},
	{"a.yml", "password: «$9xK2mQ7pLw»\npassword: \"«/x9Kq2+Lm8Zp4Rt7Vw1Yb3Nc»\"\npassword: «(9xK2#mQ7{p}Lw»\npassword: «a.1Kx9Pq2Zm»"},
	{"app.json", "{\n  \"Jwt\": {\n    \"Key\": \"«40»\"\n  },\n  \"ClientSecret\": \"«abc8Q~»«34»\",\n  \"dbPassword\": \"«correcthorse»\"\n}"},
	{"env.postman.json", "{\"key\": \"api_key\",\n \"value\": \"«32»\"}"},
	{"build.gradle", "storePassword \"«Andr0idRel»\"\nkeyPassword '«12»'\nkeyAlias 'release1'"},
	{"NuGet.Config", `<add key="ClearTextPassword" value="«20»" /><user username="a" password="«12»" roles="manager"/>`},
	{"a.sh", "sshpass -p '«12»' ssh a\ndocker login -u a -p «12» r\ncurl -H \"X-Api-Key: «32»\" -H 'Authorization: token «40»' a"},
	{"a.ps1", "$p = ConvertTo-SecureString \"«12»\" -AsPlainText\n$env:API_KEY = \"«32»\""},
	{"a.h", "#define WIFI_PASSWORD \"«12»\"\nconst char* password = \"«12»\";\nchar api_key[] = \"«32»\";"},
	{"a.py", "requests.get(u, auth=(\"admin\", \"«12»\"))\nsmtp.login(\"a@b.org\", \"«16»\")\nKEY = \"«40»\"\napp.secret_key = b'«24»'"},
	{"A.kt", "private const val API_KEY = \"«32»\"\nval token: String = \"«32»\""},
	{"a.rs", "const API_KEY: &str = \"«32»\";\nlet password = String::from(\"«12»\");"},
	{"wg0.conf", "[Interface]\nPrivateKey = «44»\n[Peer]\nPublicKey = 3f9a1c7e5b2d8f4a6c0eXk2P=\nPresharedKey = «44»\npsk=\"«12»\""},
	{"setup.md", "- **Password:** `«12»`\n\n```yaml\npassword: «12»\n```\n\nAPI key: «32»\n\n    DB_PASSWORD=«Winter2023!»"},
	{"a.tfvars", "db_password = \"«12»\"\nsas = \"https://a.example.net/c?sv=2020-08-04&sig=«30»«%2Bq%3D»\""},
	{"Makefile", "DB_PASSWORD ?= «12»\nTOKEN := «32»"},
	{"report.docx", "Login: admin\nPassword: «Summer2024!»"},

	{"de.json", `{"password": "Passwort", "new_password": "Neues Passwort", "token": "Zeichenfolge"}`},
	{"ui.json", `{"password": "Password", "pwd": "Contraseña", "forgotPassword": "Forgot?", "secret": "パスワード"}`},
	{"config/locales/es.yml", "password: contrasena"},
	{"app.yml", "password: ${DB_PASSWORD}\npassword: '{{ vault_db }}'\npassword: !vault |\npassword: *shared\npassword: <password>"},
	{"app.yml", "password: changeme\napi_key: YOUR_API_KEY\ntoken: ${{ secrets.TOKEN }}\npassword: postgres\npassword: $DB_PASS"},
	{"app.yml", "existingSecret: my-db-v2\nsecret: tls-cert-2024\nprivate_key: /etc/ssl/a1.pem\npassword_file: /run/db1\nid-token: write"},
	{"api.yaml", "password:\n  type: string\n  minLength: 12345678\ntoken:\n  $ref: '#/a'\ncache_key: 3f9a1c7e5b2d8f4a6c0e"},
	{"package.json", `{"js-tokens": "^4.0.0", "parse-passwd": "1.0.0-beta.1", "registry-auth-token": "~5.0.2"}`},
	{"user.ts", "interface U { password: string; apiKey: Base64String }\nconst password = form.password2;\nf({ token: token2 })"},
	{"user.py", "password: Optional[str] = None\nconnect(password=password1, key=sha256sum)\nPASSWORD_FIELD = 'password1'"},
	{"a.php", `$c = '--password='.$connection['password']; $a = ['password' => $request->password1];`},
	{"README.md", "postgres://user:password@localhost:5432/db, http://localhost:8080/@vite1/a, ghp_" + strings.Repeat("x", 36)},
	{"doc.md", "We pass `batch=1` to a connection identified by `current_user`. The password: whatever you like."},
	{"a.kt", `exec("CREATE USER a PASSWORD '$secretCode'")`},
	{"a.yml", "password: Enter your password\nDB_PASSWORD: \"The password of the database\"\nkey: v1-deps-3f9a1c7e5b2d8f4a6c0e"},
	{"t.sh", "echo \"PASS: ip6gretap\"\necho \"Your password: unchanged\"\n  alias pass=passgen\ngpg --recv-keys 40976EAF437D05B5"},
	{"a.css", ".sk-fading-circle-with-a-rather-long-name-2 {}"},
	{"A.csproj", `<Reference Include="System, PublicKeyToken=b77a5c561934e089" />`},
	{"run.sh", "PASSWORD=$(cat a1)\nTOKEN=\"$1\"\ndocker run -u 1000:1000 a\nalias pass=passgen"},
}

var marked = regexp.MustCompile("«[^»]*»")

// fill returns a sample as it is in a file, and as it should be shown.
func fill(random *rand.Rand, sample string) (text, want string) {
	sample = marked.ReplaceAllStringFunc(sample, func(mark string) string {
		if length := 0; len(mark) <= len("«99»") {
			_, _ = fmt.Sscanf(mark, "«%d", &length)
			return "«" + generated(random, length-1) + "7»"
		}
		return mark
	})
	return strings.NewReplacer("«", "", "»", "").Replace(sample), marked.ReplaceAllStringFunc(sample, func(mark string) string {
		return strings.Repeat("*", len(mark)-len("«»"))
	})
}

func TestMaskHidesSecretsAndNothingElse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, sample := range samples {
		for range 20 {
			if text, want := fill(random, sample[1]); masked(sample[0], text) != want {
				t.Errorf("%s\n%s\nbecame\n%s", sample[0], text, masked(sample[0], text))
				break
			}
		}
	}
}

func TestMaskCopesWithTextThatIsCutAnywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, sample := range samples {
		text, _ := fill(random, sample[1])
		for cut := range text {
			for _, part := range []string{text[:cut], text[cut:]} {
				result := slices.Clip([]byte(part))
				if Mask(sample[0], result); bytes.Count(result, []byte("\n")) != strings.Count(part, "\n") {
					t.Errorf("%q became %q", part, result)
				}
			}
		}
	}
}

func TestMaskFindsKeysHoweverTheyAreEncoded(t *testing.T) {
	der, err := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed([]byte(keyLine("seed")[:ed25519.SeedSize])))
	if err != nil {
		t.Fatal(err)
	}
	der = append(der, keyLine("longer")+keyLine("than a line")...)
	armored, encode := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})), base64.StdEncoding.EncodeToString
	wrapped := func(text, joint string) string {
		return regexp.MustCompile(".{64}").ReplaceAllString(text, "${0}"+joint)
	}
	for _, key := range []string{
		url.QueryEscape(armored), url.PathEscape(armored), encode([]byte(armored)), wrapped(encode([]byte(armored)), "\n  "),
		encode(der), wrapped(encode(der), "\" +\n  \""), encode(fmt.Appendf(nil, `{"type": "x", "a": %q}`, armored)),
		strings.ReplaceAll(armored, "\n", "&#10;"),
	} {
		got := masked("a.js", `const blob = "`+key+`"; run(blob);`)
		if left := regexp.MustCompile(`[A-Za-z0-9]{12}`).FindString(got); left != "" || !strings.HasSuffix(got, `"; run(blob);`) {
			t.Errorf("%s\nbecame\n%s", key, got)
		}
	}
	certificate := encode(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: []byte(keyLine("1"))}))
	if text := "ca: " + certificate + "\nsum: " + hex.EncodeToString(der[:32]); masked("a.yaml", text) != text {
		t.Errorf("became\n%s", masked("a.yaml", text))
	}
}

func TestStreamGivesWhatMaskGives(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var text strings.Builder
	for text.Len() < 2*blockSize+3*reach {
		sample, _ := fill(random, samples[random.IntN(len(samples))][1])
		text.WriteString(sample + "\n---\nkey: " + header + "\n" + strings.Repeat(generated(random, 64)+"\n", 50) + footer + "\n")
	}
	for _, size := range []int{0, 100, blockSize + 2*reach, text.Len()} {
		got, err := io.ReadAll(NewReader("a.yaml", iotest.HalfReader(strings.NewReader(text.String()[:size]))))
		if err != nil || string(got) != masked("a.yaml", text.String()[:size]) {
			t.Errorf("%d bytes differ, error %v", size, err)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, sample := range samples {
		text, _ := fill(rand.New(rand.NewPCG(5, 6)), sample[1])
		f.Add(sample[0], []byte(text))
	}
	f.Fuzz(func(t *testing.T, path string, text []byte) {
		result := bytes.Clone(text)
		Mask(path, result)
		for i, c := range text {
			if result[i] != c && (result[i] != '*' || c == '\n') {
				t.Fatalf("byte %d became %q", i, result[i])
			}
		}
	})
}

func BenchmarkMask(b *testing.B) {
	text, err := os.ReadFile("../tracker.go")
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Mask("tracker.go", text)
	}
}
