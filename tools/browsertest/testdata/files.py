# Uses the project as scripts do. TestPythonInTheTab checks what reaches the disk.
import asyncio, atexit, csv, errno, glob, os, shutil, sqlite3, subprocess, tempfile, unittest, zipfile
from pathlib import Path

import alcove
from package.double import double

check = unittest.TestCase()
check.assertEqual(double(21), 42)
check.assertEqual(sorted(glob.glob("**/*.txt", recursive=True)), ["a.txt", "b.txt", "log.txt", "old/c.txt"])
check.assertNotIn(".env", os.listdir())
for attempt in lambda: open(".env"), lambda: open("/lost.txt", "w"), lambda: subprocess.run(["ls"]):
    check.assertRaises(OSError, attempt)

with open("big.bin", "rb") as big:
    big.seek(-5, os.SEEK_END)
    check.assertEqual(big.read(), b"\0tail")
    big.seek(0)
    check.assertEqual(len(big.read()), os.path.getsize("big.bin"))

for clash in os.rename, shutil.move:
    check.assertRaises(FileExistsError, clash, "a.txt", "b.txt")
os.rename("photo.JPG", "photo.jpg")
shutil.copy("big.bin", "copy.bin")
shutil.move("old", "new")
Path("A.TXT").write_text("één\n")
check.assertEqual(Path("a.txt").read_text(), "één\n")
with tempfile.NamedTemporaryFile("w", dir=".", delete=False) as draft:
    draft.write("replaced")
os.replace(draft.name, "b.txt")
for n in range(3):
    with open("log.txt", "a") as log:
        log.write(str(n))

notes = Path("notes.md")
notes.write_text(notes.read_text().replace("one", "1"))
with open("sales.csv", "a", newline="") as sales:
    csv.writer(sales, lineterminator="\n").writerow(["South", 2])
check.assertEqual(alcove.query("select sum(amount) as total from 'sales.csv'"), [{"total": 3}])
check.assertIn("March", alcove.text(Path("lease.docx")))
with zipfile.ZipFile("lease.docx") as lease, zipfile.ZipFile("out.zip", "w", zipfile.ZIP_DEFLATED) as out:
    out.writestr("lease.xml", lease.read("word/document.xml"))
database = sqlite3.connect("data.db")
database.executescript("pragma journal_mode = wal; create table t(n); insert into t values (7);")

check.assertEqual(asyncio.run(asyncio.sleep(0.01, "woke")), "woke")
check.assertRaises(MemoryError, bytearray, 600 << 20)
with check.assertRaises(OSError) as full, open("/tmp/hoard", "wb") as hoard:
    hoard.truncate(600 << 20)
check.assertEqual(full.exception.errno, errno.ENOSPC)

left_open = open("open.txt", "w")
left_open.write("never closed")
atexit.register(print, "the end")
import js

js.leftover = 1
Path("/tmp/leftover").touch()
