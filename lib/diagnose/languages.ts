// glibc's messages in German, French, Spanish, Italian, Portuguese, Dutch, Polish, Russian, Ukrainian, Turkish,
// Japanese, Korean and Chinese. git, the shells and most C programs end an error with one.
const TRANSLATIONS = {
  'Operation not permitted':
    'Die Operation ist nicht erlaubt|Vorgang nicht zulässig|Opération non permise|Operación no permitida|Operazione non permessa|Operação não permitida|Actie is niet toegestaan|Operacja niedozwolona|Операция не позволена|Дію заборонено|İşleme izin verilmedi|許可されていない操作です|명령을 허용하지 않음|不允许的操作|此項操作並不被允許',
  'Permission denied':
    'Keine Berechtigung|Permission non accordée|Permiso denegado|Permesso negato|Permissão negada|Toegang geweigerd|Brak dostępu|Отказано в доступе|Відмовлено у доступі|Erişim engellendi|許可がありません|허가 거부|权限不够|拒絕不符權限的操作',
  'Read-only file system':
    'Das Dateisystem ist nur lesbar|Système de fichiers accessible en lecture seulement|Sistema de ficheros de sólo lectura|File system in sola lettura|Sistema de arquivos somente para leitura|Bestandssysteem is alleen-lezen|System plików wyłącznie do odczytu|Файловая система доступна только для чтения|Файлова система тільки для зчитування|Salt-okunur dosya sistemi|読み込み専用ファイルシステムです|읽기전용 파일 시스템|只读文件系统|唯讀的檔案系統',
  'File exists':
    'Die Datei existiert bereits|Le fichier existe|El fichero ya existe|File già esistente|Arquivo existe|Bestand bestaat al|Plik istnieje|Файл существует|Файл вже існує|Dosya var|ファイルが存在します|파일이 있습니다|文件已存在|檔案已存在',
  'Network is unreachable':
    "Das Netzwerk ist nicht erreichbar|Le réseau n'est pas accessible|La red es inaccesible|La rete non è raggiungibile|A rede está fora de alcance|Netwerk is onbereikbaar|Sieć jest niedostępna|Сеть недоступна|Не вдалося отримати доступ до мережі|Ağ erişilebilir durumda değil|ネットワークに届きません|네트워크가 접근 불가능합니다|网络不可达|無法接觸網路",
  'Temporary failure in name resolution':
    "Temporärer Fehler bei der Namensauflösung|Échec temporaire dans la résolution du nom|Fallo temporal en la resolución del nombre|Errore temporaneo nella risoluzione del nome|Falha temporário na resolução de nome|Tijdelijk probleem in naamsherleiding|Odwzorowanie nazwy jest chwilowo niemożliwe|Временный сбой в разрешении имен|Тимчасова помилка розв'язання назв|İsim çözünürlüğünde geçici başarısızlık|名前解決に一時的に失敗しました|name resolution에서 일시적인 실패|域名解析暂时失败|解析名稱時發生暫時性錯誤",
};

const ENGLISH = new Map(
  Object.entries(TRANSLATIONS).flatMap(([english, others]) =>
    others.split('|').map((other) => [other, english] as const),
  ),
);
export const FOREIGN_WORDS = [...ENGLISH.keys()];
const FOREIGN = new RegExp(FOREIGN_WORDS.join('|'), 'g');

/** Puts the system's own message into English, and a language's quotation marks into plain ones. */
export function inEnglish(line: string): string {
  const translated = line.replace(FOREIGN, (words) => ENGLISH.get(words) ?? words);
  return translated === line ? line : translated.replace(/«\s|\s»|[„“”«»「」]/g, "'").replace(/\s?：|\s:(?= )/g, ':');
}
