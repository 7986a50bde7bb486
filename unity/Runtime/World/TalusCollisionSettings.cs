using System.Text;
using UnityEngine;

namespace Talus.Unity
{
    /// <summary>Collision channels and presets, as the TOML that a server can load too.</summary>
    [CreateAssetMenu(menuName = "Talus/Collision Settings", fileName = ResourceName)]
    public sealed class TalusCollisionSettings : ScriptableObject
    {
        internal const string ResourceName = "TalusCollisionSettings";

        [Tooltip("Laid over the built-in channels and presets."), TextArea]
        public string toml = "";

        /// <summary>The asset named TalusCollisionSettings in a Resources folder, or null.</summary>
        public static TalusCollisionSettings Project => Resources.Load<TalusCollisionSettings>(ResourceName);

        /// <summary>Lays them over a world's own.</summary>
        public void ApplyTo(World world)
        {
            if (!string.IsNullOrWhiteSpace(toml)) world.LoadCollisionBytes(Encoding.UTF8.GetBytes(toml));
        }

        private void OnValidate() => TalusWorld.ApplyAsset(this);
    }
}
