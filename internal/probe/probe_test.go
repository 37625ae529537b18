package probe

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dsh-vision/dsh-vision/internal/fakeendpoint"
	"github.com/dsh-vision/dsh-vision/internal/probe/results"
	"github.com/dsh-vision/dsh-vision/internal/vision"
)

func probeModels(t *testing.T, baseURL string, ids ...string) (map[string]Report, Host) {
	t.Helper()
	batch, reports := NewBatch(vision.Options{}), map[string]Report{}
	for _, id := range ids {
		endpoint := vision.Endpoint{API: vision.ChatCompletions, BaseURL: baseURL, Model: id}
		if err := batch.Add(endpoint, func(r Report) { reports[id] = r }); err != nil {
			t.Fatal(err)
		}
	}
	batch.Run(t.Context())
	return reports, batch.Hosts()[0]
}

func TestSolvedBy(t *testing.T) {
	for answer, want := range map[string]bool{
		"482913":                     true,
		"The number is **482,913**.": true,
		"4 8 2 9 1 3":                true,
		"4, 8, 2, 9, 1, 3":           true,
		"4\n8\r\n2\n\n9\n1\n3":       true,
		"- **4**\n- **8**\n- **2**\n- **9**\n- **1**\n- **3**": true,
		"４８２，９１３":                                              true,
		"４、８、２、９、１、３":                                          true,
		"1. 482913":                                            true,
		"It shows 6 digits: 482918":                            true,
		"482988":                                               false,
		"48291":                                                false,
		"I cannot see an image.":                               false,
		"111111 or 482913":                                     false,
		"数字是_482913_。":                                         true,
	} {
		if got := challenge("482913").solvedBy(answer); got != want {
			t.Errorf("%q: got %v", answer, got)
		}
	}
}

// The best guess passes for as many codes as lie within one digit of it.
func TestLuckyGuessIsRare(t *testing.T) {
	codes, passing := 0, 0
	var extend func(code string)
	extend = func(code string) {
		if len(code) == codeLength {
			if codes++; challenge(code).matches("123456") {
				passing++
			}
			return
		}
		for _, digit := range codeDigits {
			if !strings.ContainsRune(code, digit) {
				extend(code + string(digit))
			}
		}
	}
	extend("")
	if chance := float64(passing*pngTries) / float64(codes); chance >= 0.001 {
		t.Errorf("%d of %d codes pass, a chance of %g in all", passing, codes, chance)
	}
}

func TestOutcomes(t *testing.T) {
	var (
		sees  = fakeendpoint.Reply{}
		wrong = fakeendpoint.Says("I see nothing.")
	)
	uncounted := func(text string) fakeendpoint.Reply {
		return fakeendpoint.Reply{Status: 200, Body: `{"choices":[{"message":{"content":"` + text + `"}}],"usage":{"prompt_tokens":0}}`}
	}
	for name, c := range map[string]struct {
		replies       []fakeendpoint.Reply
		outcome, webp results.Outcome
	}{
		"misreads once":      {[]fakeendpoint.Reply{wrong, sees}, results.Sees, results.Sees},
		"misreads twice":     {[]fakeendpoint.Reply{wrong, wrong, sees}, results.Blind, ""},
		"misreads, then 402": {[]fakeendpoint.Reply{wrong, fakeendpoint.Failure(402, "Pay")}, results.Unknown, ""},
		"drops WebP":         {[]fakeendpoint.Reply{sees, wrong}, results.Sees, results.Blind},
		"relays an error":    {[]fakeendpoint.Reply{fakeendpoint.Says("[Error] 429 insufficient_quota")}, results.Unknown, ""},
		"relays a notice":    {[]fakeendpoint.Reply{uncounted("Down for maintenance, see our blog")}, results.Unknown, ""},
		"blind, uncounted":   {[]fakeendpoint.Reply{uncounted("I cannot see an image.")}, results.Blind, ""},
		"gets a placeholder": {[]fakeendpoint.Reply{fakeendpoint.Says("It says [Unsupported Image].")}, results.Blind, ""},
		"declines":           {[]fakeendpoint.Reply{fakeendpoint.Says("I can't solve CAPTCHAs.")}, results.Unknown, ""},
	} {
		server := fakeendpoint.Start()
		server.Script("m", c.replies...)
		reports, _ := probeModels(t, server.URL, "m")
		server.Close()
		if r := reports["m"]; r.Outcome != c.outcome || r.WebP != c.webp {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

type complaintCase struct {
	status  int
	message string
	want    results.Outcome
}

func (c complaintCase) reply() fakeendpoint.Reply {
	reply := fakeendpoint.Failure(c.status, c.message)
	reply.Header = http.Header{"Retry-After": {"0"}}
	return reply
}

func TestOnlyAComplaintAboutTheFormatRejectsWebP(t *testing.T) {
	server := fakeendpoint.Start()
	defer server.Close()
	for _, c := range []complaintCase{
		{400, "'url' field must be a base64 encoded image.", results.Refuses},
		{400, "Failed to load image or audio file", results.Refuses},
		{500, "Failed to load image or audio file", results.Refuses},
		{400, "图片输入格式/解析错误", results.Refuses},
		{400, "image/webp is not allowed", results.Refuses},
		{500, "failed to decode image: image: unknown format", results.Refuses},
		{400, "Budget has been exceeded! Current cost: 10.01", results.Unknown},
		{400, "Your trial has ended", results.Unknown},
		{400, "The image was blocked by content moderation", results.Unknown},
		{400, "Try later. Request: data:image/webp;base64,UklG", results.Unknown},
		{403, "WebP needs a paid plan", results.Unknown},
		{500, "Internal server error", results.Unknown},
		{503, "Failed to load image: storage is down", results.Unknown},
	} {
		server.Script("m", fakeendpoint.Reply{}, c.reply())
		if reports, _ := probeModels(t, server.URL, "m"); reports["m"].Outcome != results.Sees || reports["m"].WebP != c.want {
			t.Errorf("%+v: got %+v", c, reports["m"])
		}
	}
}

func TestTextOnlyMetadataConfirmsOnlyADenialOfImages(t *testing.T) {
	server := fakeendpoint.Start()
	defer server.Close()
	server.Script("/v1/models", fakeendpoint.Reply{Status: http.StatusOK, Body: `{"data":[{"id":"m","supports_vision":false}]}`})
	for _, c := range []complaintCase{
		{400, "Image inputs are not enabled for this model", results.Refuses},
		{422, "This model cannot accept images.", results.Refuses},
		{400, "该模型不支持图片输入", results.Refuses},
		{400, "Budget has been exceeded for model qwen-vision", results.Unknown},
		{400, "qwen-vision is not enabled", results.Unknown},
		{400, "The image was blocked by content moderation", results.Unknown},
		{400, "This image is not allowed.", results.Unknown},
		{400, "image too small", results.Unknown},
		{400, "We do not accept images under 512 px", results.Unknown},
		{400, "Images are not allowed in your region", results.Unknown},
		{400, "Free tier does not support image input", results.Unknown},
		{403, "This model cannot accept images.", results.Unknown},
		{503, "This model cannot accept images.", results.Unknown},
	} {
		server.Script("m", c.reply())
		if reports, _ := probeModels(t, server.URL, "m"); reports["m"].Outcome != c.want {
			t.Errorf("%+v: got %+v", c, reports["m"])
		}
	}
}

func TestMetadata(t *testing.T) {
	for name, c := range map[string]struct {
		path, body string
		want       Claim
	}{
		"OpenRouter":       {"/v1/models", `{"data":[{"id":"x","input":["text"]},{"id":"m","architecture":{"input_modalities":["text","image"]}}]}`, ClaimsImage},
		"image output":     {"/v1/models", `{"data":[{"id":"m","architecture":{"modality":"text->text+image"}}]}`, ClaimsText},
		"DeepSeek":         {"/v1/models", `{"data":[{"id":"m","input_modalities":["text"]}]}`, ClaimsText},
		"Anthropic":        {"/v1/models", `{"data":[{"id":"m","capabilities":{"image_input":{"supported":true}}}]}`, ClaimsImage},
		"a map of objects": {"/v1/models", `{"models":{"m":{"input_modalities":[{"type":"image"}]}}}`, ClaimsImage},
		"vLLM":             {"/v1/models", `{"data":[{"id":"m","owned_by":"vllm"}]}`, NoClaim},
		"multimodal":       {"/v1/models", `{"data":[{"id":"m","capabilities":["completion","multimodal"]}]}`, NoClaim},
		"a web page":       {"/v1/models", `<html></html>`, NoClaim},
		"LiteLLM":          {"/model/info", `{"data":[{"model_name":"m","model_info":{"supports_vision":true}}]}`, ClaimsImage},
		"LiteLLM, unset":   {"/model/info", `{"data":[{"model_name":"m","model_info":{"supports_vision":null}}]}`, NoClaim},
		"LM Studio":        {"/api/v1/models", `{"models":[{"key":"m","capabilities":{"vision":false}}]}`, ClaimsText},
		"older LM Studio":  {"/api/v0/models", `{"data":[{"id":"m","type":"vlm"}]}`, ClaimsImage},
		"Ollama":           {"/api/show", `{"capabilities":["completion","vision"]}`, ClaimsImage},
		"Ollama, text":     {"/api/show", `{"capabilities":["completion","tools"]}`, ClaimsText},
		"llama.cpp":        {"/props", `{"modalities":{"vision":true,"audio":false}}`, ClaimsImage},
	} {
		server := fakeendpoint.Start()
		server.Script(c.path, fakeendpoint.Reply{Status: http.StatusOK, Body: c.body})
		server.Script("m", fakeendpoint.Failure(400, "Images are not allowed for this model."))
		reports, _ := probeModels(t, server.URL+"/v1", "m")
		server.Close()
		// An unfamiliar complaint is a refusal only where the metadata agrees.
		if r := reports["m"]; r.Claim != c.want || (r.Outcome == results.Refuses) != (c.want == ClaimsText) {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestRequestsStayWithinWhatWasAnnounced(t *testing.T) {
	server := fakeendpoint.Start()
	defer server.Close()
	_, host := probeModels(t, server.URL+"/v1", "sees", "blind", "sees")
	images, listings, metadata := 0, 0, 0
	for _, r := range server.Drain() {
		if r.URI == "/v1/chat/completions" {
			images++
			continue
		}
		if metadata++; r.URI == "/v1/models" {
			listings++
		}
	}
	if host.Models != 2 || images != 4 || listings != 1 || images > host.Images || metadata > host.Metadata {
		t.Errorf("announced %+v; sent %d images and %d for metadata, %d of them listings", host, images, metadata, listings)
	}
}

func TestConcurrencyIsBoundedPerHost(t *testing.T) {
	var (
		mu           sync.Mutex
		active, most int
		full         = make(chan struct{})
	)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/completions") {
			mu.Lock()
			if active++; active > most {
				if most = active; most == perHost {
					time.AfterFunc(20*time.Millisecond, func() { close(full) }) // time for one too many to arrive
				}
			}
			mu.Unlock()
			<-full
			mu.Lock()
			active--
			mu.Unlock()
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	var ids []string
	for i := range 3 * perHost {
		ids = append(ids, fmt.Sprint(i))
	}
	if reports, _ := probeModels(t, server.URL, ids...); len(reports) != len(ids) || most != perHost {
		t.Errorf("%d reports, %d requests at once", len(reports), most)
	}
}
