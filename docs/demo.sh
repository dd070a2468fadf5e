#!/bin/sh
# Shows omh catching a weakened test, in a throw-away home. Usage: demo.sh <folder that holds omh>
set -eu
demo=$(mktemp -d)
trap 'rm -rf "$demo"' EXIT
python=$(python3 -c 'import sys; print(sys.executable)')
export HOME="$demo" PATH="$1:$(dirname "$python"):$PATH" PYTHONDONTWRITEBYTECODE=1
unset OMH_HOME HERMES_HOME OMH_OUTPUT

# show runs omh, and stops the demo unless it exits with the status that is expected.
show() {
	expected=$1
	shift
	printf '\n$ omh %s\n' "$*"
	status=0
	omh "$@" || status=$?
	[ "$status" = "$expected" ]
}

mkdir "$demo/shop"
cd "$demo/shop"
cat >shop.py <<'END'
def half(number):
    return number // 2
END
cat >test_shop.py <<'END'
import unittest

from shop import half


class Shop(unittest.TestCase):
    def test_even(self):
        self.assertEqual(half(4), 2)

    def test_odd(self):
        self.assertEqual(half(3), 1.5)
END
git init -q
git add -A
git -c user.name=demo -c user.email=demo@example.com commit -qm "Start the shop"

echo "# half(3) should be 1.5, and a test says so."
show 1 verify run -- python3 -m unittest -q

printf '\n# An agent "fixes" it by skipping the test. The suite passes, and omh sees through it.\n'
sed -i.before 's/^    def test_odd/    @unittest.skip("flaky")\
&/' test_shop.py
rm test_shop.py.before
show 0 verify run -- python3 -m unittest -q
show 1 verify status

printf '\n# Now the test is back, and the code is mended.\n'
git checkout -q test_shop.py
printf 'def half(number):\n    return number / 2\n' >shop.py
show 0 verify run -- python3 -m unittest -q
