package vision

import "testing"

func TestReasoningIsRemoved(t *testing.T) {
	const answer = "A 6\" `nail`:\n```\n|\n```"
	for _, reasoning := range []string{
		"<think>Hmm</think>",
		"<think>a</think>\n<think>b</think>",
		"<thinking>Hmm</thinking><thought>Hmm</thought>",
		"◁think▷Hmm◁/think▷",
		"[THINK]Hmm[/THINK]",
		"<think>It shows `</think>`, I think.</think>",
		"</think>",
		"Hmm</think>",
		"Hmm. </think> ",
		"Hmm\n</think>\n<think>Hmm</think>",
		"是钉子。◁/think▷",
		"I see a ` there.</think>",
		"A 6\" nail, maybe.</think>\n\n",
		"It opens with ```js so it is code.\n</think>\n",
		"It is\n```js\ncode\n</think>\n",
		"It ends with </think> there.\n</think>\n",
	} {
		if got, found := withoutReasoning(reasoning + answer); got != answer || !found {
			t.Errorf("%q: got %q", reasoning, got)
		}
	}
}

func TestAMentionOfATagIsKept(t *testing.T) {
	for _, answer := range []string{
		"The log line ends with </think> and then stops.",
		"It ends with </think>",
		"A stray tag (</think>) shows.",
		"日志以</think>结尾。",
		"It shows `</think>` twice.",
		"It shows `done.</think>` twice.",
		`It shows "</thought>".`,
		"It shows <think>a.</think> b",
		"```\n</think>\n```",
	} {
		if got, found := withoutReasoning(answer); got != answer || found {
			t.Errorf("%q: got %q", answer, got)
		}
	}
}
