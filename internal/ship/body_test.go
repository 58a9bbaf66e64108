package ship

import "testing"

func TestMarkersInFencedCodeAreHandWrittenText(t *testing.T) {
	written := "How this page is made:\n\n```html\n" + regionBegin + "\nnotes go here\n" + regionEnd + "\n```"
	body := written
	for _, notes := range []string{"- One.\n\n  ```sh\n  x\n  ```", "- Two."} {
		frame, err := frameOf(body)
		if err != nil {
			t.Fatal(err)
		}
		body = frame.around(notes)
	}
	if want := written + "\n\n" + regionBegin + "\n\n- Two.\n\n" + regionEnd; body != want {
		t.Errorf("got\n%s\nwant\n%s", body, want)
	}
}
