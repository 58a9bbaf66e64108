package outline

import "strings"

func leadingDigits(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
