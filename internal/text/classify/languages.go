package classify

import (
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// unreleased is the first column of languages. It is no topic of a section within a release.
const unreleased Topic = "unreleased"

var columns = []Topic{unreleased, Added, Changed, Deprecated, Removed, Fixed, Security, Breaking, Dependencies}

// languages has a row of headings for each language. Of those that "|" separates, the first is written.
// A row may lack the last column.
//
//nolint:misspell // they are not English
var languages = []string{
	`Nevydáno|Nevydané, Přidáno, Změněno, Zastaralé, Odstraněno, Opraveno, Zabezpečení|Bezpečnost, Nekompatibilní změny`,
	`Ikke udgivet, Tilføjet, Ændret, Udfaset, Fjernet, Rettet, Sikkerhed, Inkompatible ændringer`,
	`Unveröffentlicht|Nicht veröffentlicht|Unveröffentlichte Änderungen|Nächste Version|In Entwicklung,
		Hinzugefügt|Neu|Neue Funktionen, Geändert|Änderungen, Veraltet, Entfernt,
		Behoben|Fehlerbehebungen|Fehlerbehebung|Korrigiert, Sicherheit, Inkompatible Änderungen, Abhängigkeiten`,
	`Sin publicar|No publicado|Sin liberar|Sin lanzar|Inédito|Próxima versión,
		Añadido|Añadidos|Agregado|Novedades|Nuevas funcionalidades, Cambiado|Modificado|Cambios, Obsoleto, Eliminado,
		Corregido|Arreglado|Correcciones, Seguridad, Cambios incompatibles, Dependencias`,
	`Non publié|Non publiée|À venir|Prochaine version, Ajouté|Ajoutés|Ajouts|Nouveautés|Nouvelles fonctionnalités,
		Modifié|Modifiés|Changé, Déprécié|Dépréciés|Obsolète, Supprimé|Supprimés|Retiré,
		Corrigé|Corrigés|Correctifs|Corrections de bugs, Sécurité, Changements incompatibles, Dépendances`,
	`Belum dirilis, Ditambahkan, Diubah, Usang, Dihilangkan|Dihapus, Diperbaiki, Keamanan, Perubahan tidak kompatibel`,
	`Non rilasciato|Non pubblicato, Aggiunto, Modificato, Deprecato, Rimosso, Corretto|Risolto, Sicurezza,
		Modifiche incompatibili, Dipendenze`,
	`未リリース|未公開, 追加|新機能, 変更, 非推奨, 削除, 修正|バグ修正|不具合修正, セキュリティ, 破壊的変更, 依存関係`,
	`미출시|미배포, 추가, 변경, 지원 중단, 제거|삭제, 수정|버그 수정, 보안, 호환되지 않는 변경, 의존성`,
	`Ikke utgitt, Lagt til, Endret, Avviklet, Fjernet, Fikset, Sikkerhet, Inkompatible endringer`,
	`Niet uitgebracht|Niet gepubliceerd|Onuitgebracht, Toegevoegd, Gewijzigd, Verouderd, Verwijderd, Opgelost, Beveiliging,
		Incompatibele wijzigingen, Afhankelijkheden`,
	`Niewydane|Nieopublikowane, Dodane|Dodano, Zmienione|Zmieniono, Zdezaprobowane|Przestarzałe, Usunięte|Usunięto,
		Naprawione|Naprawiono, Bezpieczeństwo, Niekompatybilne zmiany, Zależności`,
	`Não publicado|Não lançado|Próxima versão, Adicionado|Novidades, Modificado|Alterado, Obsoleto, Removido,
		Corrigido|Correções, Segurança, Mudanças incompatíveis, Dependências`,
	`Не выпущено|Новое|Невыпущенное|Неопубликованное|Не опубликовано|Неизданное, Добавлено, Изменено|Изменения, Устарело,
		Удалено, Исправлено|Исправления, Безопасность, Несовместимые изменения, Зависимости`,
	`Ej släppt|Outgivet, Tillagt, Ändrat, Föråldrat, Borttaget, Åtgärdat|Fixat, Säkerhet, Inkompatibla ändringar`,
	`Yayımlanmadı|Yayınlanmadı, Eklendi, Değişti|Değiştirildi, Rafa kalktı, Kaldırıldı, Düzeltildi, Güvenlik,
		Uyumsuz değişiklikler`,
	`Не опубліковано|Нове, Додано, Змінено, Застаріло, Видалено, Виправлення|Виправлено, Безпека, Несумісні зміни`,
	`未发布|未发行|开发中, 新增|新功能|添加|新特性|新增功能, 变更|优化, 废弃|弃用, 移除|删除, 修复|问题修复|Bug 修复, 安全, 破坏性变更|不兼容变更, 依赖|依赖更新`,
	`未發布|未發佈|未發行, 新增, 變更, 棄用, 移除, 修復, 安全性, 破壞性變更`,
}

func spellings(language string, topic Topic) []string {
	if at, row := slices.Index(columns, topic), split(language); at >= 0 && at < len(row) {
		return strings.Split(row[at], "|")
	}
	return nil
}

// translations returns each topic's headings in every language, as NameOf spells them.
func translations() map[Topic][]string {
	names := map[Topic][]string{}
	for _, language := range languages {
		for at, headings := range split(language) {
			for heading := range strings.SplitSeq(headings, "|") {
				names[columns[at]] = append(names[columns[at]], NameOf(heading))
			}
		}
	}
	return names
}

// TranslatesUnreleased reports whether title is "Unreleased" in another language.
func TranslatesUnreleased(title string) bool {
	return slices.Contains(index().unreleased, NameOf(title))
}

// placeholders are "Nothing yet", "No changes" and "Your change here" in other languages, as NameOf spells them.
//
//nolint:misspell // they are not English
var placeholders = lazyre.New(`^(` +
	`(noch |bisher )?(nichts|keine( änderungen| einträge)?)( bisher)?|(hier )?(ihre|deine) änderung(en)?( hier)?( eintragen)?|` +
	`(rien|aucune?( changement| modification)?)( pour (le moment|l instant))?|(ajoutez )?(votre|vos) \pL+ ici|` +
	`(aún |todavía )?(nada|ninguno|sin cambios|no hay cambios)( por ahora| aún| todavía)?|(añade )?(tus?|sus?) \pL+ aqu[ií]|` +
	`(nada|nenhuma? (alteração|mudança)|sem (alterações|mudanças))( ainda| por enquanto)?|` +
	`(ancora )?(niente|nulla|nessuna modifica)( ancora| per ora)?|(nog )?(niets|geen wijzigingen)|brak( zmian)?|` +
	`(пока )?(ничего( нет)?|нет изменений|изменений нет)|[暂暫]?[无無](变更|更改|更新|變更|内容)?|(変更|特に|まだ)?(なし|ありません)|없음` +
	`)$`)

// TranslatesPlaceholder reports whether a line only holds the place of entries, in another language.
func TranslatesPlaceholder(text string) bool { return placeholders().MatchString(NameOf(text)) }

// Translate returns the heading of a kind, or of Breaking, in the language that most of titles are in.
// It returns "" if none of them is a translated heading.
func Translate(topic Topic, titles []string) string {
	used := map[string]bool{}
	for _, title := range titles {
		used[NameOf(title)] = true
	}
	heading, most := "", 0
	for i, language := range languages {
		votes := 0
		for _, name := range namesByLanguage()[i] {
			if used[name] {
				votes++
			}
		}
		if votes <= most {
			continue
		}
		if names := spellings(language, topic); names != nil {
			heading, most = names[0], votes
		}
	}
	return heading
}

// namesByLanguage has the headings of each of languages, as NameOf spells them.
var namesByLanguage = sync.OnceValue(func() (all [][]string) {
	for _, language := range languages {
		all = append(all, sliceutil.Map(split(strings.ReplaceAll(language, "|", ",")), NameOf))
	}
	return all
})
