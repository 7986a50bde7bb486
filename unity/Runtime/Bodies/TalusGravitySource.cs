using UnityEngine;
using UnityPose = UnityEngine.Pose;

namespace Talus.Unity
{
    /// <summary>A gravity field at its transform. Bodies feel it if they name it, or are in its volume.</summary>
    [AddComponentMenu("Talus/Gravity Source")]
    public sealed class TalusGravitySource : TalusComponent
    {
        [Section(Section.Gravity)]
        [Tooltip("Vector pulls along an axis, Sphere toward the centre, and Cube onto the nearest face. "
            + "Default is the world's gravity.")]
        public GravityKind kind = GravityKind.Sphere;

        [Tooltip("m/s². Negative repels.")]
        [ShowWhen(nameof(kind), GravityKind.Vector, GravityKind.Sphere, GravityKind.Cube)]
        public float acceleration = 9.8f;

        [Tooltip("The transform's axis along which it pulls."), ShowWhen(nameof(kind), GravityKind.Vector)]
        public Axis axis = Axis.NegativeY;

        [Tooltip("Metres. Beyond it the pull weakens with the square of the distance. 0 is no falloff.")]
        [Min(0), ShowWhen(nameof(kind), GravityKind.Sphere)]
        public float falloffRadius;

        [Tooltip("Metres. Zero takes the bounds of its body, such as voxel terrain.")]
        [ShowWhen(nameof(kind), GravityKind.Cube)]
        public Vector3 cubeSize;

        [Tooltip("The share of each face over which the pull turns toward the next."), Range(0, 1)]
        [ShowWhen(nameof(kind), GravityKind.Cube)]
        public float edgeBlend;

        [Section(Section.Volume)]
        [Tooltip("Where it takes hold of bodies that name no source. The transform's scale does not change it.")]
        public GravityVolume volume = GravityVolume.Sphere;

        [Tooltip("Metres."), Min(0), ShowWhen(nameof(volume), GravityVolume.Sphere)]
        public float volumeRadius = 10;

        [Tooltip("Metres."), ShowWhen(nameof(volume), GravityVolume.Box)]
        public Vector3 volumeSize = Vector3.one * 20;

        [Tooltip("Where volumes overlap, the highest wins.")]
        public int priority;

        private UnityPose placed;

        /// <summary>The library's field.</summary>
        public Gravity Native
        {
            get
            {
                Require();
                return Field;
            }
        }

        internal Gravity Field { get; private set; }

        internal override bool IsMade => !Field.Id.IsNull;

        // With no body to carry it, it follows its transform.
        internal override void BeforeStep(float dt)
        {
            if (transform.GetPose().Is(placed)) return;
            var def = Field.GetDef();
            def.Pose = placed = transform.GetPose();
            Field.SetDef(def);
        }

        private protected override void Push(World world)
        {
            var def = GravityDef.Defaults();
            var carrier = CarrierOf(transform);
            placed = transform.GetPose();
            def.Source = Needs(carrier) ? carrier.MainBody.Id : default;
            def.Pose = def.Source.IsNull ? placed : placed.In(carrier.transform.GetPose());
            def.Kind = kind;
            def.Acceleration = acceleration;
            def.Axis = axis;
            def.FalloffRadius = falloffRadius;
            def.CubeHalfExtents = cubeSize / 2;
            def.EdgeBlend = edgeBlend;
            def.Volume = volume;
            def.VolumeRadius = volumeRadius;
            def.VolumeHalfExtents = volumeSize / 2;
            def.Priority = priority;
            if (IsMade) Field.SetDef(def);
            else Field = world.CreateGravity(def);
            Simulation.Stepped.Remove(this);
            if (def.Source.IsNull) Simulation.Stepped.Add(this);
        }

        private protected override void Remove()
        {
            Simulation.Stepped.Remove(this);
            if (Field.Exists) Field.Destroy();
            Field = default;
        }
    }
}
