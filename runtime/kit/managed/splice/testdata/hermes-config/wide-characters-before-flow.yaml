{메모: "🙂🙂", skills: {설명: 한글, external_dirs: [문서]}}
