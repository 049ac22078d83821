"""No token or key from a prompt or a command reaches our files, and other text stays as typed."""

import re
import string
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from story import Story, sh

from selfsense.base.masking import PATTERNS, excerpt, mask, without_those_of
from selfsense.base.secret_values import MASK

# Made up, and in pieces so that no scanner takes them for real.
RANDOM = "9fK2" + "xQ7mZp4LwT8vB3nRc6Yd"
SECRETS = [
    ("export API_KEY={}", "plainlowercase"),
    ("curl -H 'Authorization: Bearer {}' host", "opaquevalue"),
    ("curl -u admin:{} host", "swordfish"),
    ("psql postgres://app:{}@db/shop", "swordfish"),
    ("login --password {}", "swordfish"),
    ("login --password 'correct {} staple'", "horsebattery"),
    ("PGPASSWORD='correct {}' psql", "horsebattery"),
    ("mysql -u root -p{} shop", "s3cretive"),
    ('post {{"token": "{}"}}', "opaquevalue"),
    ("get 'https://host/a?page=2&access_token={}'", "opaquevalue"),
    ("send {}", "ghp" + "_" + RANDOM),
    ("send {}", "sk" + "-ant-" + "abcdefghijklmnop"),
    ("send {}", "AKIA" + "ABCDEFGHIJKLMNOP"),
    ("send {}", "wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCYzq8Kd2LmQe"),
    ("send {}", "0a1b2c3d" * 4),
    ("the password is {}", "swordfish"),
    ("the key is {}", RANDOM),
]

# One a line. The secret goes in place of the §.
PLACES = r"""
DB_PASSWORD_PROD=§
SECRET_KEY_BASE=§ rails server
PASS=§
DB_PASS_2=§
MYSQL_PWD=§ mysql
SSHPASS=§ sshpass -e ssh host
export STRIPE_KEY="§"
echo "GITHUB_TOKEN=§" >> .env
image: ${DB_PASSWORD:-§}
$env:API_TOKEN = '§'
ENV DB_PASSWORD §
{"password": "§"}
{\"password\": \"§\"}
{\\\"client_secret\\\":\\\"§\\\"}
{'user': 'ann', 'pass': '§'}
{"dbPass":"§","port":5432}
{"apiKeyProd": "§"}
{"name": "DB_PASSWORD", "value": "§"}
auth: "password=§"
**Password:** §
**API key**: `§`
password: §
  pass: §
password = "§"
password: str = "§"
spring.datasource.password=§
'password' => '§',
os.environ["API_TOKEN"] = "§"
define('DB_PASSWORD', '§');
<password>§</password>
<add key="DbPassword" value="§"/>
//registry.example.com/:_authToken=§
machine example.com login ann password §
Server=db;User Id=sa;Password=§;Encrypt=true
Driver={SQL};Uid=sa;Pwd=§;
AccountName=shop;AccountKey=§;
host=db user=app password=§ dbname=shop
redis://:§@cache:6379/0
mongodb+srv://app:§@cluster.example.com/shop
jdbc:mysql://db/shop?user=app&password=§&ssl=true
jdbc:oracle:thin:app/§@db:1521/shop
app:§@tcp(db:3306)/shop
curl -H "X-Api-Key: §" host
curl -H "Authorization: Basic §" host
{"Authorization": "Bearer §"}
curl -H 'Cookie: theme=dark; sid=§' host
curl -sSu ann:§ host
curl -X POST -H 'Accept: a; b' --user "ann:§" host
curl --proxy-user ann:§ host
http -a ann:§ host
wget --http-password=§ host
wget --password § host
redis-cli -a §
redis-cli -h cache AUTH §
redis-server --requirepass §
mysql -p§
mysqldump -h mysql -u root -p'§' shop
mysqladmin -u root password §
echo § | sudo -S true
echo '§' | sudo -u root -S true
printf '%s\n' "§" | docker login -u ann --password-stdin
echo "ann:§" | sudo chpasswd
sudo -S true <<< '§'
CREATE USER ann IDENTIFIED BY '§';
CREATE USER ann IDENTIFIED BY §;
alter user ann identified with caching_sha2_password by '§';
psql -c "ALTER ROLE ann WITH PASSWORD '§'"
keytool -list -storepass §
keytool -importkeystore -srcstorepass §
keytool -genkey -keypass §
sshpass -p § ssh -p 22 host
docker login -u ann -p § registry
az login -u ann -p §
mongosh --host db -u ann -p §
ldapsearch -x -D cn=admin -w §
openssl enc -aes-256-cbc -k §
openssl pkcs12 -export -passout pass:§
openssl passwd -6 §
htpasswd -bc .htpasswd ann §
htpasswd -nbB ann §
smbclient //host/share -U ann%§
lftp -u ann,§ host
sqlcmd -S db -U sa -P §
sqlplus app/§@shop
mosquitto_pub -u ann -P § -t news
unzip -P § a.zip
7z x -p§ a.7z
ssh-keygen -t ed25519 -N '§'
gpg --batch --passphrase § -d a.gpg
security unlock-keychain -p § login.keychain
rabbitmqctl add_user ann §
vault login §
npm config set //registry.example.com/:_authToken §
twine upload -u ann -p §
curl --cert client.pem:§ host
curl -b "sid=§" host
smbclient //host/share § -U ann
net use \\host\share /user:ann §
xfreerdp /u:ann /p:§
snmpwalk -v2c -c § host
ConvertTo-SecureString "§" -AsPlainText
SET PASSWORD FOR ann = '§'
mvn -Dstorepass=§
psk="§"
gh secret set DEPLOY --body §
aws configure set aws_secret_access_key §
run(["login", "--token", "§"])
The password for the staging database is §.
Change the admin password to §
https://hooks.slack.com/services/T01/B02/§
https://discord.com/api/webhooks/1234/§
https://api.telegram.org/bot1234:§/getMe
""".strip().splitlines()
PLACES += [
    "password: |\n  §",
    "- name: DB_PASSWORD\n  value: §",
    "passphrase: purple § staple",
    "curl host \\\n  -u ann:§",
]
ORDINARY = r"""
Never send the password to the client
Never change the primary key of orders
Always sort with key=len
The password is hashed, and the token is missing.
The password is not checked. Reset the password to the default.
Use the --password flag, or a Bearer token
Each user is identified by email
Password: must have 12 characters
All tests pass: 12 of 12
PASS=12 FAIL=0
echo "CHECK 2 PASS: Saved the order"
git show origin/fix-token:src/shop.py
--- PASS: TestLogin (0.01s)
--- FAIL: TestIsAnOldIdOnAnInvoiceSetToNil
test_reset_password: AssertionError
pytest tests/unit/test_invoice_rounding.py::test_total -p no:cacheprovider
pytest tests/test_password.py::test_sha256_token_v2_is_rejected
mkdir -p src/components/InvoiceSummaryTable && git push -u origin fix-2041
mkdir -p x
mkdir login -p x
SyntaxError: Unexpected token: Identifier
git push -u origin x
git commit -m "fix(auth): refresh the token"
[@notes.md](file:///srv/shop/notes.md)
cat: /etc/passwd: Permission denied
src/auth/token.py:12: error
/var/folders/x1/k2j9q7m3n5b8v4c6z1w0r2t40000gn/T/build.log
http://localhost:3000/@vite/client
ssh://git@example.com:22/shop.git
docker run --name mysql -p3306:3306 -u 1000:1000 mysql
docker login --password-stdin < token.txt
mysql -u root -P3306 -p shop
find /var/lib/mysql -print
ssh -p 2222 host
TOKEN=$TOKEN
PASSWORD="${DB_PASSWORD}" API_KEY=$(cat key.txt) SECRET=%SECRET%
token: ${{ secrets.DEPLOY_TOKEN }}
curl -u "$USER:$PASS" -H "Authorization: Bearer $TOKEN" host
psql postgres://app:$PASSWORD@db/shop
echo "$PASSWORD" | sudo -S true
login --password <password>
PASSWORD_FILE=/run/secrets/db PWD=/srv/shop
max_tokens=4096 token_count=12345
password = os.environ["DB_PASSWORD"]
const token = req.body.token;
connect(user=user, password=password)
self.token = new_token
def login(password: str, token: str | None = None):
if password == other:
{"key": "user-42", "secret": null}
grep -rn "password=" src
""".strip().splitlines()
NO_CUES = [
    "pytest -q tests/test_invoice.py",
    "git push -u origin fix-2041 && mkdir -p build",
    "src/auth/token.py tests/test_password.py docs/task-list.md",
    "src/components/InvoiceSummaryTableRowHeader.tsx",
    "70 passed, 1 failed in 1.20s",
    "KeyError: 'total'",
    "--- PASS: TestTotal (0.01s)",
    "commit " + "0a1b2c3d" * 5,
]
PREFIXES = "ghp_ github_pat_ glpat- xoxb- sk- sk-proj- sk_live_ AIza ya29. hf_ npm_ whsec_".split()
HOSTILE_UNITS = [
    *("a", "aB3", "0f", " ", '"', "\\", "key=", "key='", "token_", "password: ", "password=$a/"),
    *("mysql -u ", "curl -u -u ", "curl 'a' \"b\" zip -", "://a:@ ://a:", "echo a |sudo -a "),
    *("htpasswd -b ", "set set.token", "a:a@tcp(", "the password is ", "cookie:a=", "eyJ-"),
    *("password-stdin=", "pw:a/$key__"),
]
HOSTILE_SIZE = 200_000
HOSTILE_SECONDS = 5  # far above the real time, and far below that of any backtracking

passwords = st.from_regex(r"[g-z]{3}[A-Z][0-9][A-Za-z0-9!*^~+_]{3,20}[G-Z0-9]", fullmatch=True)
words = st.text(string.ascii_lowercase, min_size=2, max_size=8)


@pytest.mark.parametrize(("template", "secret"), SECRETS, ids=range(len(SECRETS)))
def test_secrets_of_each_shape_are_masked(template, secret):
    masked = mask(template.format(secret))
    assert MASK in masked
    assert secret[-9:] not in masked


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("secret", ["marmalade", "s3cr3t_Pa55"])
def test_a_password_is_known_by_its_place(place, secret):
    masked = mask(place.replace("§", secret))
    assert secret[:5] not in masked
    assert secret[-4:] not in masked
    assert mask(masked) == masked


@given(passwords)
def test_any_password_is_masked_in_every_place(password):
    for place in PLACES:
        assert password[:5] not in mask(place.replace("§", password)), place


@given(st.lists(words, min_size=2, max_size=5).map(" ".join), st.sampled_from(['"', "'", '\\"']))
def test_a_quoted_password_is_masked_whole(phrase, quote):
    assert mask(f"PASSWORD={quote}{phrase}{quote} make") == f"PASSWORD={quote}{MASK}{quote} make"


@given(st.sampled_from(PREFIXES), st.text(string.ascii_letters, min_size=20, max_size=60))
def test_a_key_is_known_by_its_prefix(prefix, rest):
    assert mask(f"send {prefix}{rest} now") == f"send {MASK} now"


@pytest.mark.parametrize("newline", ["\n", "\\n", " "])
@pytest.mark.parametrize("kind", ["", "RSA ", "OPENSSH "])
def test_a_private_key_is_masked_to_its_end(kind, newline):
    begin, end = (f"-----{word} {kind}PRIVATE " + "KEY-----" for word in ("BEGIN", "END"))
    key = newline.join([begin, "abcdefgh" * 8, "ijkl=", end])
    assert mask(f"{key} stays") == f"{begin}{MASK}{end} stays"


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


@given(st.text("0123456789abcdef", min_size=7, max_size=40))
def test_a_commit_hash_is_masked_only_under_a_secrets_name(sha):
    for text in (f"git show {sha}", f"Revert {sha} first", f"HEAD is now at {sha}"):
        assert mask(text) == text
    assert mask(f"API_TOKEN={sha}") == f"API_TOKEN={MASK}"


@given(st.lists(words, min_size=1, max_size=6), st.uuids())
def test_paths_and_test_names_are_left_alone(parts, uuid):
    camel = "".join(map(str.title, parts))
    for text in (
        f"/srv/{'/'.join(parts)}/{uuid}/{uuid.hex}.json",
        f"tests/test_{parts[0]}.py::test_{'_'.join(parts)}",
        f"--- FAIL: Test{camel}",
    ):
        assert mask(text) == text


@pytest.mark.parametrize("text", NO_CUES)
def test_ordinary_text_compiles_no_pattern(mocker, text):
    compiling = mocker.patch("selfsense.base.masking.re").compile
    compiling.return_value.search.return_value = None
    mask(text)
    compiling.assert_not_called()


@pytest.mark.parametrize("name", PATTERNS)
def test_every_quantifier_is_bounded(name):
    without_escapes = re.sub(r"\\.", "x", PATTERNS[name].regex)
    without_classes = re.sub(r"\[.+?\]", "x", without_escapes)
    assert not re.search(r"[*+]|,\}", without_classes)


@pytest.mark.parametrize("unit", HOSTILE_UNITS)
def test_hostile_text_takes_little_time(unit):
    text = unit * (HOSTILE_SIZE // len(unit))
    started = time.process_time()
    mask(text)
    assert time.process_time() - started < HOSTILE_SECONDS


def test_a_secret_that_the_cut_falls_in_is_masked():
    for spaces in range(200, 230):
        assert "sw" not in excerpt(f"PASS={'k' * spaces} db://app:swordfish@db", 40)


def test_only_the_commands_secrets_are_masked_in_its_output():
    output = without_those_of("mysql -u shopper -pswordfish", "shopper cannot use swordfish")
    assert output == f"shopper cannot use {MASK}"


@pytest.mark.parametrize(("template", "secret"), SECRETS[::4], ids=range(len(SECRETS[::4])))
def test_a_secret_reaches_no_file(hooks, template, secret):
    text = template.format(secret)
    story = (
        Story(f"Deploy the shop with {text}").prompt(f"Always use {text}").skill("s", f"`{text}`")
    )
    hooks.play(
        story.do(*[sh(text, f"error: refused {text}", 1)] * 3).reply(f"I ran {text} and it failed.")
    )
    stored = hooks.everything_stored()
    assert "[masked]" in stored
    assert secret[-9:] not in stored


def test_a_password_that_an_error_repeats_is_masked_there_too():
    refused = sh("login --password swordfish", "error: the server rejected swordfish", 1)
    assert "rejected [masked]" in Story().do(refused, refused, refused).message()
