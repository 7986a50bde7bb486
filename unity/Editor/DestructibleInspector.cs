using System;
using UnityEditor;
using UnityEngine;

namespace Talus.Unity.Editor
{
    [CustomEditor(typeof(TalusDestructible)), CanEditMultipleObjects]
    internal sealed class DestructibleInspector : SectionedInspector
    {
        private static readonly string[] Substances = Enum.GetNames(typeof(SubstanceKind));

        private float explosion = 0.3f;
        private string refusal;

        private TalusDestructible Destructible => (TalusDestructible)target;

        private FracturePreview Preview =>
            FracturePreview.Shown is { } shown && ReferenceEquals(shown.Owner, target) ? shown : null;

        protected override void EndSection(Section section)
        {
            if (targets.Length > 1) return;
            if (section == Section.Fracture && !Application.isPlaying) DrawFracture();
            if (section != Section.Material) return;
            var chosen = EditorGUILayout.Popup("Make It Of", -1, Substances);
            if (chosen < 0) return;
            Undo.RecordObject(target, "Choose Substance");
            if (Destructible.substances.Count == 0) Destructible.substances.Add(null);
            Destructible.substances[0] = SubstanceSettings.Standard((SubstanceKind)chosen);
            PrefabUtility.RecordPrefabInstancePropertyModifications(target);
            Destructible.Apply();
        }

        private void OnDisable() => Preview?.Dispose();

        private void DrawFracture()
        {
            if (!string.IsNullOrEmpty(refusal)) EditorGUILayout.HelpBox(refusal, MessageType.Error);
            if (Preview is { } preview)
            {
                EditorGUILayout.HelpBox(preview.Summary, MessageType.None);
                var before = explosion;
                explosion = EditorGUILayout.Slider("Explode", explosion, 0, 1);
                if (explosion != before) preview.Explode(explosion);
            }
            EditorGUILayout.BeginHorizontal();
            var (previews, bakes) = (GUILayout.Button("Preview"), GUILayout.Button("Fracture"));
            EditorGUILayout.EndHorizontal();
            if (!previews && !bakes) return;
            try
            {
                refusal = null;
                if (previews) Show(Fracturing.Cut(Destructible));
                else Bake();
            }
            catch (Exception error) when (error is TalusException or InvalidOperationException or System.IO.IOException)
            {
                refusal = $"It cannot be cut: {error.Message}";
            }
            // The layout has changed, and a dialog may have run.
            GUIUtility.ExitGUI();
        }

        private void Bake()
        {
            var path = EditorUtility.SaveFilePanelInProject("Save Chunks", $"{target.name}.destructible", "bytes",
                "Where should the chunks go?");
            if (string.IsNullOrEmpty(path)) return;
            Fracturing.Bake(Destructible, path);
            Show(Asset.LoadBytes(Destructible.destructibleFile.bytes, TalusDestructible.LeftHanded()));
        }

        private void Show(Asset asset)
        {
            using (asset) new FracturePreview(Destructible, asset, Destructible.CutScale).Explode(explosion);
        }
    }
}
