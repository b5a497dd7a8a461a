package detect

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Keys are put together here, so that no scanner takes this file for a leak.
var (
	filler  = "Zq7Lm2Xc9Vb4" + "Nk8Rt5Wy3Hp6" + "Jd1Fg0Sa2Ue4"
	body    = filler + filler[:28]
	heading = "-----BEGIN RSA " + "PRIVATE KEY-----"
	footing = "-----END RSA " + "PRIVATE KEY-----"
)

// planted has a file's name and a text, in which ‹ and › enclose each secret.
var planted = [][2]string{
	{"a.js", `const t = "‹gh` + `p_` + filler + `›";`},
	{"", "use ‹AK" + "IAZQ7LM2XC9VB4NK8R› or 密钥是‹s" + "k-proj-" + filler + "›."},
	{"", "‹S" + "G." + filler[:22] + "." + filler + "›."},
	{"", "‹ey" + "JhbGciOiJIUzI1NiJ9.ey" + "JzdWIiOiIxIn0." + filler + "›"},
	{"", "https://hooks.slack" + ".com/services/T01/B02/‹" + filler[:24] + "›"},
	{"a.yml", "db: postgres://app:‹pw-Canary-71›@db:5432/shop\ncache: redis://:‹p@ss/w0rd›@cache"},
	{"a.go", `sql.Open("mysql", "app:‹tiger99›@tcp(db:3306)/shop")`},
	{"a.yaml", "user: app\npassword: ‹swordfish› # rotate\nsmtp:\n  api_key: '‹a1b2c3d4e5›'\n"},
	{"a.yaml", "env:\n  - name: DB_PASSWORD\n    value: ‹hunter2›\n  - POSTGRES_PASSWORD=‹hunter3›\n"},
	{"a.yaml", "password: >-\n  ‹Tr0ub4dor›\nport: 80\n"},
	{"a.yml", "password: ${DB_PASSWORD:-‹hunter2›}"},
	{"a.json", `{"user":"a","dbPassword":"‹sw\"ord›","clientSecret": "‹` + filler + `›"}`},
	{"a.json", `{"Default": "Server=db;User Id=sa;Password=‹swordfish›;Encrypt=true"}`},
	{"a.json", `{"body": "{\"password\":\"‹hunter2›\"}"}`},
	{"a.toml", `passphrase = "‹correct horse battery staple›"`},
	{"a.ini", "[db]\r\npwd = ‹Winter2024!›\r\n"},
	{"a.properties", "spring.datasource.password=‹s3cr3t;x›\n"},
	{"a.xml", `<password>‹swordfish›</password><add key="ApiKey" value="‹a1b2c3d4›"/><a password="‹x9y8z7›"/>`},
	{"a.plist", "<key>Password</key>\n<string>‹hunter2›</string>"},
	{"a.sh", "export PGPASSWORD=‹hunter2›\nmysql -u root -p‹hunter3› db\ncurl -u me:‹hunter4› x\nrun --password ‹hunter5› -v"},
	{"a.py", `connect(password="‹hunter2›"); SECRET_KEY: str = '‹a-1!b(c)d2e3›'; os.getenv("DB_PASSWORD", "‹swordfish›")`},
	{"a.php", `define('DB_PASSWORD', '‹swordfish›'); $c = ['password' => '‹hunter2›'];`},
	{"a.cs", `var c = "Server=db;Password=‹Hunter2!›;"; user.SetPassword("‹Hunter3!›");`},
	{"a.sql", "CREATE USER a IDENTIFIED BY '‹swordfish›'; ALTER ROLE b PASSWORD '‹marlin›';"},
	{"", "Authorization: Bearer ‹abc123def456›\n-H 'Authorization: Basic ‹YTpzd29yZGZpc2g=›'"},
	{"", "https://x.test/a?user=b&access_token=‹a1b2c3d4e5›&c=d"},
	{"a.md", "**Password:** ‹Tr0ub4dor›\nThe wifi password is ‹Sunny-Day-42›.\nПароль: ‹Zima2024›\n密码：‹abc12345›"},
	{"a.py", `server.login("me@a.test", "‹Hunter2!›"); get(u, auth=("admin", "‹Hunter3!›")); m = {user: "a", pass: "‹marlin›"}`},
	{"a.sql", "INSERT INTO users (name, `password`) VALUES ('a, b', '‹marlin›'),\n(f(1, 2), '‹tuna''s›');"},
	{"Dockerfile", "ENV DB_PASSWORD ‹marlin›\nRUN echo 'root:‹Hunter2›' | chpasswd && redis-cli -a ‹Hunter3›"},
	{"a.txt", "Password:\n‹Hunter2!›\nThe password for the zip is ‹Hunter3›. <w:Password a=\"b\">‹marlin›</w:Password>"},
	{"a.tf", "variable \"db_password\" {\n  default = \"‹marlin›\"\n}"},
	{"redis.conf", "requirepass ‹swordfish›\n"},
	{"a.csv", "Accounts\nuser,Password,note\nann,‹swordfish›,a\nbob,\"‹x,1y›\",b\n"},
	{"a.md", "| site | password |\n|---|---|\n| bank | ‹swordfish› |\n"},
	{"a.md", "| site | note | password |\n|---|---|---|\n| bank | a \\| b | ‹swordfish› |\n"},
	{"a.html", "<p>Router. <b>Password:</b> ‹Xk9vTq2mZ7pLw›</p>\n<p>the password:&nbsp;‹Mm4t&amp;r8yU2›</p><p><b>Pass</b>word&#58;\n ‹Zz7h›<i>‹Gf4d›</i> for it"},
	{"a.html", "<dl><dt>Password</dt>\n<dd><code>‹Hunter2!›</code></dd></dl>"},
	{"", "<table>\n<tr><th>Site</th><th>Password</th></tr>\n<tr><td>bank</td>\n<td><p>‹sword fish›</p></td></tr></table>"},
	{"a.htm", "<TABLE><TR><TH colspan=2>Site<TH>User<TH>Password<TR><TD rowspan='2'>a<TD>b<TD>ann<TD>‹marlin›<TR><TD>c<TD>bob<TD>‹tuna›"},
	{"a.html", "<table><tr><td>User:</td><td>ann</td></tr><tr><td>Password:</td><td>‹Hunter2!›</td></tr></table>"},
	{"", "a\n" + heading + "\n‹" + body + "›\n‹" + body + "›\n‹Ab==›\n" + footing + "\nordinaryIdentifierOfGreatLength"},
	{"a.json", `{"k": "` + heading + `\n‹` + body + `›\n‹` + body + `›\n` + footing + `\n"}`},
	{"", "‹" + body + "›\n‹" + body + "›\n" + footing},
}

var harmless = [][2]string{
	{"a.py", "password = input(\"Password: \")\nsha = \"9f86d081884c7d659a2feaa0c55ad015a3bf4f1b\"\ntoken = lexer.next2()\npassword = pw1"},
	{"a.ts", "interface A { password: string; token?: Token }\nconst a = {password: this.password, key: 'user-name', secret: process.env.S}"},
	{"a.js", `const PASSWORD = "password", h = {apiKey: "x-api-key", label: "Enter your password", token: "Identifier"}; ok ? "password" : "text"`},
	{"a.yml", "password: ${DB_PASSWORD}\ntoken: ${{ secrets.TOKEN }}\napi_key: <your key>\nsecret: changeme\npassword_file: /run/p\nid-token: write"},
	{".env.example", "API_KEY=your-api-key-here\nPASSWORD=\nTOKEN=xxxxxxxxxxxx\nURL=postgres://user:password@host/db\nPWD=/home/a"},
	{"en.json", `{"password": "Password", "confirmPassword": "Passwords must match", "integrity": "sha512-` + body + `"}`},
	{"a.yml", "password: $2b$10$" + filler + "\npassword_hash: " + filler + "\npublic_key: " + filler},
	{"a.html", `<label for="password">Choose one</label><input type="password" name="password" value="">`},
	{"a.html", "<label>Password:</label> <input> <span>weak</span><table><tr><td>Password</td><td><input></td></tr><tr><td>Remember me</td></tr></table>"},
	{"a.html", "<h2>Password</h2><p>Choose one.</p><dl><dt>password</dt><dd>optional</dd></dl>"},
	{"a.xml", "<field><name>password</name><type>varchar2</type></field>"},
	{"a.md", "Reset your password: click the link. See http://a.test:8080/b@c and ssh://git@host/a.\n--- PASS: TestA/b2"},
	{"a.csv", "token,pass,price\nBTC,yes,10\nEthereum,no,20\n"},
	{"a.go", "const begin = \"" + heading + "\"\n\nfunc parsePrivateKeyFromConfiguration() {}\n\nconst end = \"" + footing + "\""},
	{"", "-----BEGIN CERTIFICATE-----\n" + body + "\n-----END CERTIFICATE-----"},
	{"a.yml", "password: [secret:#3f9a1c]\nurl: a://b:[secret:DB]@c\ntoken: \"[secret:a1b2c3d4e5]\""},
}

var unmarked = strings.NewReplacer("‹", "", "›", "")

func marked(name, text string) string {
	var out strings.Builder
	done := 0
	for _, span := range Find(name, text) {
		out.WriteString(text[done:span.Start] + "‹" + text[span.Start:span.End] + "›")
		done = span.End
	}
	return out.String() + text[done:]
}

func TestFindsSecretsAndNothingElse(t *testing.T) {
	for _, one := range slices.Concat(planted, harmless) {
		if got := marked(one[0], unmarked.Replace(one[1])); got != one[1] {
			t.Errorf("%s:\n got %q\nwant %q", one[0], got, one[1])
		}
	}
}

func checkSpans(t *testing.T, name, text string) {
	done := 0
	for _, span := range Find(name, text) {
		if span.Start < done || span.End <= span.Start || span.End > len(text) || strings.ContainsAny(text[span.Start:span.End], "\r\n") {
			t.Fatalf("%q: bad span %v", text, span)
		}
		done = span.End
	}
}

func TestSplicedTextsGiveSoundSpans(t *testing.T) {
	random, all := rand.New(rand.NewPCG(1, 2)), slices.Concat(planted, harmless)
	for range 30_000 {
		var text string
		for range 1 + random.IntN(3) {
			piece := unmarked.Replace(all[random.IntN(len(all))][1])
			piece = piece[random.IntN(len(piece)):]
			text += piece[:random.IntN(len(piece)+1)]
		}
		checkSpans(t, all[random.IntN(len(all))][0], text)
	}
}

func FuzzFind(f *testing.F) {
	for _, one := range slices.Concat(planted, harmless) {
		f.Add(one[0], unmarked.Replace(one[1]))
	}
	f.Fuzz(checkSpans)
}
