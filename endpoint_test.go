package main

import (
	"bufio"
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"net/http"
	"net/textproto"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/HugoSmits86/nativewebp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
	"golang.org/x/image/colornames"

	"github.com/dsh-vision/dsh-vision/internal/fakeendpoint"
)

// endpoints holds the running servers by their URLs.
var endpoints sync.Map

func endpointNamed(ts *testscript.TestScript, name string) *fakeendpoint.Server {
	server, ok := endpoints.Load(ts.Getenv(name))
	if !ok {
		ts.Fatalf("no endpoint %s", name)
	}
	return server.(*fakeendpoint.Server)
}

// endpoint NAME starts a fake endpoint and sets $NAME to its origin.
func startEndpoint(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: endpoint name")
	}
	server := fakeendpoint.Start()
	endpoints.Store(server.URL, server)
	ts.Setenv(args[0], server.URL)
	ts.Defer(func() {
		endpoints.Delete(server.URL)
		server.Close()
	})
}

// reply NAME TARGET REPLY... scripts the replies for a model id or a path. A REPLY
// is "sees", "hang", a status and a body on one line, or a file that holds a
// status, headers, a blank line and a body.
func scriptReplies(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 3 {
		ts.Fatalf("usage: reply name target reply...")
	}
	var replies []fakeendpoint.Reply
	for _, arg := range args[2:] {
		replies = append(replies, parseReply(ts, arg))
	}
	endpointNamed(ts, args[0]).Script(args[1], replies...)
}

func parseReply(ts *testscript.TestScript, arg string) fakeendpoint.Reply {
	first, body, _ := strings.Cut(arg, " ")
	switch status, err := strconv.Atoi(first); {
	case arg == "sees":
		return fakeendpoint.Reply{}
	case arg == "hang":
		return fakeendpoint.Reply{Status: http.StatusOK, Hang: true}
	case err == nil:
		return fakeendpoint.Reply{Status: status, Body: body}
	}
	first, rest, _ := strings.Cut(ts.ReadFile(arg), "\n")
	status, err := strconv.Atoi(first)
	ts.Check(err)
	header, err := textproto.NewReader(bufio.NewReader(strings.NewReader(rest))).ReadMIMEHeader()
	ts.Check(err)
	_, body, _ = strings.Cut("\n"+rest, "\n\n")
	return fakeendpoint.Reply{Status: status, Header: http.Header(header), Body: body}
}

// received NAME prints the requests since the last call as a JSON list.
func printReceived(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: received name")
	}
	var list []string
	for _, r := range endpointNamed(ts, args[0]).Drain() {
		var header []string
		for name, values := range r.Header {
			header = append(header, fmt.Sprintf("%q:%q", name, strings.Join(values, ", ")))
		}
		body := "null"
		if gjson.Valid(r.Body) {
			body = r.Body
		}
		list = append(list, fmt.Sprintf(`{"line":%q,"header":{%s},"body":%s}`, r.Method+" "+r.URI, strings.Join(header, ","), body))
	}
	fmt.Fprintf(ts.Stdout(), "[%s]\n", strings.Join(list, ",\n"))
}

// await NAME waits until a request has arrived.
func awaitRequest(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: await name")
	}
	for giveUp := time.Now().Add(time.Minute); len(endpointNamed(ts, args[0]).Drain()) == 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			ts.Fatalf("no request arrived")
		}
	}
}

// picture FILE COLOUR WxH writes a plain image in the format of the file's
// extension, or as PNG.
func writePicture(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: picture file colour WxH")
	}
	var width, height int
	_, err := fmt.Sscanf(args[2], "%dx%d", &width, &height)
	ts.Check(err)
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(img, img.Bounds(), image.NewUniform(colornames.Map[args[1]]), image.Point{}, draw.Src)
	var data bytes.Buffer
	switch filepath.Ext(args[0]) {
	case ".jpg":
		ts.Check(jpeg.Encode(&data, img, nil))
	case ".gif":
		ts.Check(gif.Encode(&data, img, nil))
	case ".webp":
		ts.Check(nativewebp.Encode(&data, img, nil))
	default:
		ts.Check(png.Encode(&data, img))
	}
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, data.Bytes(), 0o666))
}

// frame FILE QUESTION IMAGE... writes the input of ask --request-stdin.
func writeFramedRequest(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 3 {
		ts.Fatalf("usage: frame file question image...")
	}
	var entries, images []string
	for _, name := range args[2:] {
		data := ts.ReadFile(name)
		entries, images = append(entries, fmt.Sprintf(`{"name":%q,"size":%d}`, name, len(data))), append(images, data)
	}
	request := fmt.Appendf(nil, "{\"question\":%q,\"images\":[%s]}\n%s", args[1], strings.Join(entries, ","), strings.Join(images, ""))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), request, 0o666))
}

// expand FILE... replaces the variables in files with their values.
func expandFiles(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: expand file...")
	}
	for _, name := range args {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(os.Expand(ts.ReadFile(name), ts.Getenv)), 0o666))
	}
}
