using System;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Talus.Unity.Editor
{
    /// <summary>The channel and preset editor.</summary>
    [CustomEditor(typeof(TalusCollisionSettings))]
    internal sealed class CollisionSettingsInspector : UnityEditor.Editor
    {
        private static readonly string[] Responses = Enum.GetNames(typeof(Response));

        private string openPreset;
        private string refusal;

        // Made after the drawing, which must not change shape half way.
        private Action<World> edit;

        public override void OnInspectorGUI()
        {
            var settings = (TalusCollisionSettings)target;
            var catalog = CollisionCatalog.Of(settings);
            if (catalog.Fault != null)
            {
                EditorGUILayout.HelpBox(catalog.Fault, MessageType.Error);
                DrawDefaultInspector();
                return;
            }
            if (!string.IsNullOrEmpty(refusal)) EditorGUILayout.HelpBox(refusal, MessageType.Error);
            var imports = GUILayout.Button("Import Unity Layers");
            DrawChannels(catalog);
            DrawPresets(catalog);
            if (!imports && edit == null) return;
            try
            {
                refusal = null;
                if (imports) CollisionEditing.ImportLayers(settings);
                else CollisionEditing.Edit(settings, edit);
            }
            catch (TalusException error)
            {
                refusal = error.Message;
            }
            edit = null;
        }

        private void DrawChannels(CollisionCatalog catalog)
        {
            EditorGUILayout.LabelField("Channels", EditorStyles.boldLabel);
            foreach (var (channel, name, def) in catalog.Channels.Where(entry => entry.Channel > Channel.Trigger))
            {
                var changed = def;
                EditorGUILayout.BeginHorizontal();
                var newName = EditorGUILayout.DelayedTextField(name);
                changed.Kind = (ChannelKind)EditorGUILayout.EnumPopup(def.Kind);
                changed.DefaultResponse = (Response)EditorGUILayout.EnumPopup(def.DefaultResponse);
                if (newName != name || !changed.Equals(def))
                {
                    edit = world => world.SetChannel(channel, newName, changed);
                }
                if (GUILayout.Button("Remove")) edit = world => world.RemoveChannel(channel);
                EditorGUILayout.EndHorizontal();
            }
            if (catalog.FreeChannels.Count == 0 || !GUILayout.Button("Add Channel")) return;
            var free = catalog.FreeChannels.OrderBy(channel => channel < Channel.FirstCustom).First();
            var unused = ObjectNames.GetUniqueName(catalog.Channels.Select(entry => entry.Name).ToArray(), "Channel");
            edit = world => world.SetChannel(free, unused, ChannelDef.Defaults());
        }

        private void DrawPresets(CollisionCatalog catalog)
        {
            EditorGUILayout.LabelField("Presets", EditorStyles.boldLabel);
            foreach (var (name, collision) in catalog.Presets)
            {
                var isOpen = EditorGUILayout.Foldout(openPreset == name, name, true, EditorStyles.foldout);
                openPreset = isOpen ? name : openPreset == name ? null : openPreset;
                if (!isOpen) continue;
                EditorGUI.indentLevel++;
                DrawPreset(catalog, name, collision);
                EditorGUI.indentLevel--;
            }
            if (!GUILayout.Button("Add Preset")) return;
            var unused = openPreset =
                ObjectNames.GetUniqueName(catalog.Presets.Select(preset => preset.Name).ToArray(), "Preset");
            edit = world => world.CreatePreset(unused, Collision.Defaults());
        }

        private void DrawPreset(CollisionCatalog catalog, string name, Collision collision)
        {
            var changed = collision;
            var types = catalog.Channels.FindAll(entry => entry.Def.Kind == ChannelKind.Object);
            var newName = EditorGUILayout.DelayedTextField("Name", name);
            changed.Enabled = (CollisionEnabled)EditorGUILayout.EnumPopup("Collision Enabled", collision.Enabled);
            var type = types.FindIndex(entry => entry.Channel == collision.Channel);
            changed.Channel =
                types[EditorGUILayout.Popup("Object Type", type, types.Select(entry => entry.Name).ToArray())].Channel;
            foreach (var (channel, channelName, _) in catalog.Channels)
            {
                var bit = 1ul << (int)channel;
                var response = (collision.Blocks & bit) != 0 ? Response.Block
                    : (collision.Overlaps & bit) != 0 ? Response.Overlap : Response.Ignore;
                CustomCollision.Respond(ref changed, bit,
                    (Response)EditorGUILayout.Popup(channelName, (int)response, Responses));
            }
            if (!changed.Equals(collision)) edit = world => world.FindPreset(name).SetCollision(changed);
            if (GUILayout.Button("Remove Preset")) edit = world => world.FindPreset(name).Destroy();
            if (newName == name) return;
            edit = world =>
            {
                world.FindPreset(name).Destroy();
                world.CreatePreset(newName, changed);
                openPreset = newName;
            };
        }
    }
}
